files: {cart.txt: "_ = err\n"}
reviewers:
  copilot: {}
story: |
  'scanner[bot]' remarks cart.txt 'Here an error is dropped.'
  buddhi review-pr --auto-merge
  thread 'Here an error' 'Fixed in'
  resolved 'Here an error'
  merged
