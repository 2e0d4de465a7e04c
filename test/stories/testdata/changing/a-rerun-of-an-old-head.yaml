# A check that was started again a moment ago is not slow, however old the head is.
ci: [{name: test, delay: 1m, flaky: true}]
story: |
  after 20s interrupt
  buddhi review-pr --auto-merge
  pass 4h
  buddhi review-pr --auto-merge
  times reran 1
  pings 0
  merged
