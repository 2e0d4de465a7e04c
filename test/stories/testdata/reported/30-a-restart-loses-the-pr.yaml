# The loop is cut off in round 2, with two pings spent and one question deferred. A comment comes while it is down.
files: {cart.txt: "_ = err\n", a.txt: "30 days\n", b.txt: "30 days\n", c.txt: "30 days\n", tax.txt: "wrong rate\n"}
reviewers:
  copilot: {delay: 2m}
settings: "budget: 2\nhard_cap: on"
model:
  labels: [{when: long enough, label: BUSINESS_QUESTION, severity: critical}, {when: rate}]
  fixes: [{when: rate, edits: [{path: tax.txt, old: wrong, new: right}]}]
story: |
  after 3m interrupt
  buddhi review-pr
  says 'round 2'
  questions 3
  pings 2
  maintainer remarks tax.txt 'The rate is wrong.'
  buddhi review-pr
  says 'round 3'
  questions 3
  pings 2
  thread 'The rate' 'Fixed in'
  times summoned 3
