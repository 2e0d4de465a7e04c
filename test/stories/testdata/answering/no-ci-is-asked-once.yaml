# The question is about the repository, so a push does not renew it.
ci: []
tick: 1m
story: |
  buddhi review-pr
  question 'have CI'
  author pushes other.txt 'more work'
  buddhi review-pr
  pings 1
