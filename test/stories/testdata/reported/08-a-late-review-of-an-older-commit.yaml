# The all-clear for A arrives after B is pushed. B still needs its own review.
reviewers:
  copilot: {delay: 3m, script: [normal, silent]}
story: |
  after 1m maintainer pushes more.txt 'not seen by anyone'
  buddhi review-pr --auto-merge
  times 'review finished' 1
  exit 4
  says 'was not reviewed'
  ! merged
