# The user stops the loop, then clears the rest of the inbox. That does not start it again.
files: {cart.txt: "_ = err\n", keep.txt: "30 days\n"}
story: |
  buddhi review-pr --auto-merge --max-cost 0.25
  questions 2
  buddhi answer 2 1
  ! merged
  questions 1
  buddhi answer 1 2
  questions 0
  pings 2
