# The look finds the defect real, and the fixer still declines it. They do not go round in circles.
files: {cart.txt: "_ = err\n"}
model:
  fixes: [{when: dropped, result: declined}]
  looks: [{when: dropped, reason: A full disk makes it fail.}]
story: |
  buddhi review-pr --auto-merge
  launches look 1
  launches fix 2
  question 'sees nothing to change'
