ci: [{name: test, delay: 1m, flaky: true}]
story: |
  buddhi review-pr --auto-merge
  times reran 1
  launches any 0
  merged
