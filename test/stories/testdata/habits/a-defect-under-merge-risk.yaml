reviewers:
  coderabbit: {}
model:
  labels: [{when: 'ships twice'}]
story: |
  coderabbit comments $'<!-- This is an auto-generated comment: summarize by coderabbit.ai -->\n<!-- final_review_risk_start -->\n**Merge Risk:** _High_\n\nAn order that is retried ships twice.\n<!-- final_review_risk_end -->'
  buddhi review-pr --auto-merge
  prompted classify 'ships twice'
  ! merged
