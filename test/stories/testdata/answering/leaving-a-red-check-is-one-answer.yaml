# The user has just said to leave the failure. They are not pinged to be told that it is still there.
ci: [{name: test}, {name: canary, failson: A shop}]
rules: {checks: [test]}
story: |
  buddhi review-pr
  question 'The fix failed'
  buddhi answer 1 2
  pings 1
