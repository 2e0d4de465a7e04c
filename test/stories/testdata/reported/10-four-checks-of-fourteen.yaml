# Four checks pass while the main workflow is queued and lists no job yet.
ci: [{name: a}, {name: b}, {name: c}, {name: d}, {name: main, workflow: Main, queued: 10m, delay: 1m}]
story: |
  after 10m30s ! merged
  buddhi review-pr --auto-merge
  merged
