# Neither has seen the other when it posts. The earlier comment leads.
files: {cart.txt: "_ = err\n", keep.txt: "30 days\n"}
story: |
  before AddComment as maintainer buddhi review-pr 1
  buddhi review-pr --auto-merge
  exit 4
  says "standing back: maintainer's loop"
  launches classify 1
  times replied 2
  pings 0
  as maintainer pings 1
