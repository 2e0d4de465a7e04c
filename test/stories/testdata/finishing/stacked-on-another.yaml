stacked: true
story: |
  buddhi review-pr 2 --auto-merge
  says 'stacked on #1'
  questions 0
  pings 0
  times merged 0
