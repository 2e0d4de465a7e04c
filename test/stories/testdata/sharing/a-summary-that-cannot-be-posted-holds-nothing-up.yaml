# As in a locked conversation.
files: {cart.txt: "_ = err\n"}
story: |
  github forbids AddComment 99
  buddhi review-pr --auto-merge
  merged
  times commented 0
  times replied 1
  pings 0
