# The merge reaches main, its request fails, and the pull request stays open.
files: {cart.txt: "plain\n"}
story: |
  github fails erge 1
  before erge maintainer moves-main cart.txt plain
  buddhi review-pr 1 --auto-merge
  question 'is on main already'
  times merged 0
  pings 1
  maintainer closes
  buddhi review-pr 1 --auto-merge
  says 'closed, and on main as'
