# The reviewer's next word would be an all-clear. It never comes to that.
files: {cart.txt: "_ = err\n"}
model:
  vetoes: [{reason: The error is still lost.}]
story: |
  buddhi review-pr --auto-merge --verify-fixes on
  exit 3
  question 'The fix failed' 'still lost'
  branch cart.txt '_ = err'
  ! merged
