ci: [{name: test, failson: A shop}]
rules: {checks: [test]}
story: |
  buddhi review-pr --auto-merge
  question 'The fix failed'
  ! question 'Always ignore'
