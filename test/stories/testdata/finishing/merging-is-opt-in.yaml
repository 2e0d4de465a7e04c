# Not even the repository's own settings can turn it on.
story: |
  buddhi review-pr
  exit 0
  says 'ready to merge'
  maintainer moves-main .buddhi.yaml 'auto_merge: on'
  buddhi review-pr
  says 'cannot turn merging on'
  ! merged
