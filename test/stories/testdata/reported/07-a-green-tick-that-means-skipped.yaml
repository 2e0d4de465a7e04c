# The reviewer's status is a success that says it was rate limited. It counts as absent, and is asked again later.
reviewers:
  coderabbit: {}
tick: 20s
story: |
  coderabbit sets-status CodeRabbit 'Review rate limited'
  buddhi check
  exit 4
  after 55m ! merged
  after 55m times summoned 0
  buddhi review-pr --auto-merge
  order summoned 'review finished' merged
  pings 0
