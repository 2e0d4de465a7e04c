model:
  labels: [{when: covered, nothing: true}]
story: |
  'coverage[bot]' remarks cart.txt 'This file is 91% covered.'
  buddhi review-pr --auto-merge
  merged
  times replied 0
  ! resolved covered
  pings 0
