# The question offers to ignore a check for good. It goes when that check passes and another fails.
files: {cart.txt: "old api\n"}
ci: [{name: test}, {name: canary, failson: old api}]
model:
  labels: [{when: check canary failed, label: INVALID}, {when: check test failed, label: INVALID}]
story: |
  buddhi review-pr --auto-merge
  question 'CI is red: canary'
  author pushes cart.txt 'panic(empty)'
  buddhi review-pr --auto-merge
  says 'CI is red: test'
  ! question 'Always ignore the check canary'
