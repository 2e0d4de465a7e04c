files: {cart.txt: "plain\n"}
story: |
  github fails erge 1
  before erge maintainer moves-main other.txt other
  buddhi review-pr 1 --auto-merge
  says 'look for the merge'
  times merged 1
  pings 0
