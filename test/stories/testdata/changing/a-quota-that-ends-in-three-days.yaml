# The only reviewer is away for days. The user, who could name another, is told.
reviewers:
  coderabbit: {script: [timed quota], wait: 72h}
tick: 1h
story: |
  buddhi review-pr --auto-merge
  pings 1
