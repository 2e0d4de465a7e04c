# It is a finding like any other, and is left for them to resolve. Their thanks ask for nothing.
files: {cart.txt: "_ = err\n"}
reviewers:
  copilot: {finds: []}
model:
  labels: [{when: Thanks, nothing: true}]
story: |
  maintainer comments 'Thanks for this!'
  maintainer remarks cart.txt 'This error is dropped.'
  buddhi review-pr --auto-merge
  thread dropped 'Fixed in'
  ! resolved dropped
  ! merged
  maintainer resolves dropped
  buddhi review-pr --auto-merge
  merged
