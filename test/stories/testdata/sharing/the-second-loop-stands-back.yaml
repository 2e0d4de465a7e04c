files: {cart.txt: "_ = err\n", sum.txt: "total := 0\n"}
reviewers: {copilot: {delay: 3m}}
story: |
  after 1m as maintainer buddhi review-pr 1 --auto-merge
  after 70s says "standing back: author's loop has this pull request"
  after 80s as maintainer buddhi status
  after 90s says "author's loop"
  after 4m as author@laptop buddhi review-pr 1 --auto-merge
  after 250s says 'on another machine'
  buddhi review-pr --auto-merge
  merged
  as maintainer buddhi review-pr 1
  times summoned 2
  times replied 2
  times commented 1
  launches classify 1
  as maintainer pings 0
