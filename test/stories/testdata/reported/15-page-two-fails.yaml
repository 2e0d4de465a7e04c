# A page that cannot be read is not an empty page.
tick: 1m
story: |
  for 130 passer-by remarks cart.txt 'Remark {}'
  github fails page-two 10000
  buddhi review-pr --auto-merge
  says 'could not read'
  ! exit 0
  ! merged
