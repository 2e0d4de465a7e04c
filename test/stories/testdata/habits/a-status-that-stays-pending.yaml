tick: 5m
story: |
  'pullapprove[bot]' starts-status pullapprove
  buddhi review-pr --auto-merge
  question 'has not finished' pullapprove 'Go on without it' 'Always ignore'
  buddhi answer 1 'Always ignore the check pullapprove'
  merged
