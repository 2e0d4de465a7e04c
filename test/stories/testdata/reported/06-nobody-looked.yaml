# There are no threads, because the only reviewer is out of quota. That is "not reviewed".
reviewers:
  codex: {then: quota}
story: |
  buddhi review-pr --auto-merge
  exit 4
  says 'was not reviewed' 'out of quota'
  ! merged
