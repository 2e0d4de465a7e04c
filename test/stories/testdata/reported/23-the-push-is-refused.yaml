# The fix is good, and the remote will not take it. No reply claims it.
files: {cart.txt: "_ = err\n"}
story: |
  lock-branches
  buddhi review-pr --auto-merge
  exit 4
  question 'could not push'
  ! resolved dropped
  ! thread dropped Fixed
  ! merged
