reviewers:
  claude: {delay: 1m}
story: |
  jean-claude remarks cart.txt 'This error is dropped.'
  buddhi review-pr --auto-merge
  launches any 0
  order 'review finished' merged
