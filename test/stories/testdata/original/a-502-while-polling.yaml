reviewers:
  copilot: {delay: 2m}
story: |
  after 30s github fails Snapshot 6
  buddhi review-pr --auto-merge
  exit 0
  merged
  pings 0
