not_on_server: a server that shuts down keeps its claim, to go on after a restart
files: {cart.txt: "_ = err\n"}
reviewers: {copilot: {delay: 3m}}
story: |
  after 1m interrupt
  buddhi review-pr --auto-merge
  says Stopped
  as maintainer buddhi review-pr 1 --auto-merge
  merged
  times summoned 2
  times replied 1
