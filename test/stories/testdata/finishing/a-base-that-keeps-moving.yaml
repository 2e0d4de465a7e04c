rules: {uptodate: true, checks: [test]}
reviewers:
  copilot: {delay: 3m}
story: |
  for 4 after {}0m ! merged
  for 45 after {}m maintainer moves-main other.txt 'work {}'
  buddhi review-pr --auto-merge
  exit 3
  question 'has moved again after 2 updates'
  pass 1h
