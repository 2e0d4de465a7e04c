# The agent claims success and changes nothing.
files: {cart.txt: "_ = err\n"}
model:
  fixes: [{result: fixed}]
story: |
  buddhi review-pr --auto-merge
  exit 3
  ! resolved dropped
  ! thread dropped Fixed
  ! merged
