rules: {threadresolution: true}
story: |
  passer-by remarks cart.txt 'I would do it another way.'
  buddhi review-pr --auto-merge
  question '1 thread by passer-by still open'
  ! merged
  maintainer resolves 'another way'
  buddhi review-pr --auto-merge
  merged
