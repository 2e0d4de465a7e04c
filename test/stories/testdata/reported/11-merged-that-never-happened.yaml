# The merge call succeeds and the pull request stays open. The loop reads it back, and keeps the branch.
story: |
  github pretends erge 1
  buddhi review-pr --auto-merge
  exit 4
  says 'not merged'
  times 'branch deleted' 0
  buddhi answer 1 1
  merged
  times 'branch deleted' 1
