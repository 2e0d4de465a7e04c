# The classifier believes a false alarm, and the fixer does not. A second reader agrees with the fixer, so nobody is asked.
files: {cart.txt: "_ = err\n"}
model:
  fixes: [{when: dropped, result: declined, summary: The call cannot fail.}]
  looks: [{when: dropped, label: INVALID, reason: The buffer never returns an error.}]
story: |
  buddhi review-pr --auto-merge
  prompted look 'The call cannot fail.'
  thread dropped 'never returns an error'
  pings 0
  merged
