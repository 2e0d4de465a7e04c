files: {cart.txt: "_ = err\n"}
model:
  fixes: [{result: already_fixed}]
story: |
  buddhi review-pr --auto-merge
  exit 3
  ! resolved dropped
  ! merged
