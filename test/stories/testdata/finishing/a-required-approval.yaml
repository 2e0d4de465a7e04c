rules: {approvals: 1}
story: |
  buddhi review-pr --auto-merge
  question 'require an approving review'
  maintainer approves
  buddhi review-pr --auto-merge
  merged
