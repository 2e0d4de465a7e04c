# The loop is running when the base changes. Only the new base takes this label for a hold.
stacked: true
reviewers:
  codex: {delay: 5m}
story: |
  maintainer moves-main .buddhi.yaml 'hold_labels: [frozen]'
  author labels frozen
  after 3m author retargets main
  buddhi review-pr 2 --auto-merge
  says 'the base is now main'
  says 'frozen'
  ! merged
  author unlabels frozen
  buddhi review-pr 2 --auto-merge
  merged
