# The first dies after its replies, and cannot say so. A person's thread stays open, so only the reply shows that it is settled.
files: {cart.txt: "_ = err\n"}
reviewers: {copilot: {delay: 3m, finds: []}}
settings: "answer_timeout: 2h"
tick: 1m
story: |
  maintainer remarks cart.txt 'This error is dropped.'
  before EditComment interrupt
  before addPullRequestReviewThreadReply github fails EditComment 1
  buddhi review-pr --auto-merge
  thread dropped 'Fixed in'
  after 30m as author@laptop questions 0
  after 90m maintainer resolves dropped
  as author@laptop buddhi review-pr 1 --auto-merge
  says 'standing back' 'Another loop has answered it' 'gone quiet'
  merged
  times replied 1
  launches classify 1
