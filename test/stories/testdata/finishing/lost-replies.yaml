# Each write takes effect and its reply is lost. None is made twice.
files: {cart.txt: "_ = err\n", sum.txt: "total := 0\n"}
reviewers:
  codex: {}
story: |
  github loses addComment 3
  github botches ThreadReply 1
  github loses erge 1
  buddhi review-pr --auto-merge
  exit 0
  times summoned 2
  times replied 2
  resolved dropped
  resolved 'never used'
  pings 0
