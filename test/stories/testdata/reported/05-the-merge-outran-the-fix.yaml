# GitHub's own auto-merge is armed, and the loop turns it off at once.
# If someone merges the unfixed head all the same, the fix is kept and reported as not landed.
files: {cart.txt: "_ = err\n"}
rules: {checks: [test]}
ci: [{name: test, delay: 30s}]
launch: 1m
story: |
  maintainer arms-auto-merge
  after 100s maintainer merges
  buddhi review-pr --auto-merge
  says "turn off GitHub's auto-merge" summon
  order 'auto-merge disarmed' 'maintainer merged'
  says 'did not land' 'the fixes are kept as'
  summary 'Not landed'
  ! thread dropped Fixed
