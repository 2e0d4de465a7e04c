rules: {checks: [deploy]}
story: |
  buddhi review-pr --auto-merge
  question 'a required check has not started: deploy'
  ! merged
