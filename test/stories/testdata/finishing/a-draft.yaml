draft: true
story: |
  buddhi review-pr --auto-merge
  question draft 'author can mark it ready'
  ! merged
  author marks-ready
  buddhi review-pr --auto-merge
  merged
  questions 0
