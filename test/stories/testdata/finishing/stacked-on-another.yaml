stacked: true
story: |
  buddhi review-pr 2 --auto-merge
  question 'stacked on #1'
  times merged 0
