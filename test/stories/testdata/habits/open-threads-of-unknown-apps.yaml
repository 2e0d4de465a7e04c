# No rule knows these apps. Each thread is a finding, and none of them is summoned.
story: |
  'scanner[bot]' remarks cart.txt 'The query is built from the request.'
  'second-opinion[bot]' remarks cart.txt 'A second click pays again.'
  buddhi review-pr --auto-merge
  prompted classify 'built from the request' 'pays again'
  ! merged
  times summoned 1
