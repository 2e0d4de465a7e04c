# The notice says 27 minutes, and three pull requests wait. None asks before then, and then one asks first.
copies: 2
reviewers:
  coderabbit: {delay: 1m, script: [timed quota], wait: 27m}
settings: "auto_on_open: {coderabbit: off}"
story: |
  after 3m interrupt
  buddhi review-pr 1
  coderabbit recovers
  after 10m interrupt
  buddhi review-pr 2
  after 14m interrupt
  buddhi review-pr 3
  times summoned 1
  pass 3m
  after 20s interrupt
  buddhi review-pr 2
  after 20s interrupt
  buddhi review-pr 3
  times summoned 2
  buddhi review-pr 2
  exit 0
  buddhi review-pr 3
  exit 0
  buddhi review-pr 1
  exit 0
