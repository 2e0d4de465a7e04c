model:
  labels: [{when: refunds, label: BUSINESS_QUESTION}]
story: |
  'scanner[bot]' remarks cart.txt 'Should refunds expire?'
  buddhi review-pr --auto-merge
  questions 1
  'scanner[bot]' replies refunds 2
  'helper[bot]' replies refunds 1
  'helper[bot]' resolves refunds
  buddhi review-pr --auto-merge
  questions 1
  ! merged
