# A release merges develop into main.
branch: develop
story: |
  buddhi review-pr --auto-merge
  merged
  branch-exists develop
  says 'kept the branch: it is long-lived'
