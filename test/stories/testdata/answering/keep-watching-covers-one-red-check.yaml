# The user agreed to wait for one check. It passes now, and another is red: that is news.
files: {cart.txt: "old api\n"}
ci: [{name: test}, {name: canary, failson: old api}]
model:
  labels: [{when: check canary failed, label: INVALID}, {when: check test failed, label: INVALID}]
story: |
  buddhi review-pr --auto-merge
  question 'CI is red: canary'
  buddhi answer 1 1
  author pushes cart.txt 'panic(empty)'
  buddhi review-pr --auto-merge
  says 'CI is red: test'
  question 'CI is red: test'
