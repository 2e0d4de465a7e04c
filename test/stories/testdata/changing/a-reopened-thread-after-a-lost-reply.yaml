# The loop resolved the thread but never heard so. To reopen it is an objection all the same.
files: {cart.txt: "_ = err\n"}
story: |
  github loses resolveReviewThread 1
  buddhi review-pr
  resolved dropped
  maintainer reopens dropped
  buddhi review-pr --auto-merge
  ! merged
