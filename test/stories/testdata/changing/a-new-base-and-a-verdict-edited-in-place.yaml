# The reviewer finishes the same head again, in the same comment. That second verdict counts.
stacked: true
tick: 1m
reviewers:
  codex: {then: in place, delay: 1m}
story: |
  buddhi review-pr 2 --auto-merge
  author retargets main
  buddhi review-pr 2 --auto-merge
  times 'review finished' 2
  merged
