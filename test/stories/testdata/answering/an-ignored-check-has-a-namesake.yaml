# The user rules out the nightly workflow's job. The main workflow's job of the same name still holds the merge.
ci: [{name: lint, failson: nothing at all}, {name: test, workflow: main}, {name: test, workflow: nightly, failson: A shop}]
story: |
  buddhi review-pr
  buddhi answer 1 'Always ignore the check test'
  author pushes cart.txt 'panic(empty)'
  buddhi review-pr --auto-merge
  ! merged
