# The user rules out a check that is always red. The next pull request is not held up by it, or asked about it.
copies: 1
ci: [{name: test}, {name: canary, failson: A shop}]
rules: {checks: [test]}
story: |
  buddhi review-pr 1 --auto-merge
  buddhi answer 1 'Always ignore the check canary'
  merged
  buddhi rulings
  says canary
  buddhi review-pr 2
  exit 0
  pings 1
