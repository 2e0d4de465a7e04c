# To reopen a bot's thread is to object to how it was settled.
files: {cart.txt: "_ = err\n"}
story: |
  buddhi review-pr
  maintainer reopens dropped
  buddhi review-pr --auto-merge
  ! merged
  ! resolved dropped
  question 'still open'
  maintainer resolves dropped
  buddhi review-pr --auto-merge
  merged
