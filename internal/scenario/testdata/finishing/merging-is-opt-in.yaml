# Not even the repository's own settings can turn it on.
base: {.buddhi.yaml: "auto_merge: on\n"}
story: |
  buddhi review-pr
  exit 0
  says 'ready to merge'
  ! merged
