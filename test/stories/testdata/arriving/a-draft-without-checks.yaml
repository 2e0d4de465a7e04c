# Many workflows leave drafts out. The starred answer would record, for good, that the repository has no CI.
draft: true
ci: []
tick: 1m
story: |
  buddhi review-pr
  ! question 'have CI'
