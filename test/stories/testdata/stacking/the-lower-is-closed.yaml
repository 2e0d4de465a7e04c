stacked: true
story: |
  buddhi review-pr 2 --auto-merge
  turn-to 1
  maintainer closes
  turn-to 2
  buddhi review-pr 2 --auto-merge
  buddhi review-pr 2 --auto-merge
  question 'closed without a merge'
  pings 1
  buddhi answer 1 3
  merged
  main below.txt first
  times summoned 2
