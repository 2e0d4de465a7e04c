# The reviewer's status is a success that says it was rate limited. It counts as absent, and is asked again later.
reviewers:
  coderabbit: {script: [timed quota], wait: 20m}
story: |
  after 1m coderabbit sets-status CodeRabbit 'Review rate limited'
  after 15m ! merged
  after 15m times summoned 1
  buddhi review-pr --auto-merge
  order 'review refused' summoned 'review finished' merged
