story: |
  maintainer requests-changes
  buddhi review-pr --auto-merge
  question 'maintainer requested changes'
  ! merged
  maintainer approves
  buddhi review-pr --auto-merge
  merged
