story: |
  'github-actions[bot]' remarks cart.txt '[errcheck] Nobody looks at this result.'
  buddhi review-pr --auto-merge
  prompted classify errcheck
  ! merged
