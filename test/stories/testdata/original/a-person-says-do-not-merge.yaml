model:
  labels: [{when: do not merge, label: BUSINESS_QUESTION}]
story: |
  maintainer remarks cart.txt 'Do not merge this yet.'
  buddhi review-pr --auto-merge
  exit 3
  buddhi answer 1 2
  ! resolved 'Do not merge'
  ! merged
  maintainer resolves 'Do not merge'
  buddhi review-pr --auto-merge
  merged
