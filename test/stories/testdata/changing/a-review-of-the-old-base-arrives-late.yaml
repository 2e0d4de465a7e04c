# The review was finished before the base changed, and read only afterwards. It never covered the commits below.
stacked: true
reviewers:
  copilot: {delay: 2m}
story: |
  after 1m interrupt
  buddhi review-pr 2 --auto-merge
  pass 10m
  times 'review finished' 1
  author retargets main
  buddhi review-pr 2 --auto-merge
  merged
  times 'review finished' 2
