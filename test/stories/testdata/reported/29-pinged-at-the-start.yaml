# "Running" is neither a verdict nor a ping. The edit of that comment to "finished" is noticed.
reviewers:
  claude: {delay: 4m, then: in place}
story: |
  after 3m ! merged
  buddhi review-pr --auto-merge
  order 'claude[bot] commented' 'claude[bot] edited' merged
  pings 0
