# An empty list is no pass. One question settles it for the whole repository.
ci: []
copies: 1
story: |
  buddhi review-pr --auto-merge
  exit 3
  question 'have CI?'
  ! merged
  buddhi answer 1 1
  merged
  turn-to 2
  buddhi review-pr 2 --auto-merge
  merged
  pings 1
