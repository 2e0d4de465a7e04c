# Of 130 threads, only the last holds a finding.
files: {cart.txt: "_ = err\n"}
reviewers:
  copilot: {finds: []}
story: |
  for 129 passer-by remarks cart.txt 'Remark {}'
  copilot remarks cart.txt 'This error is dropped.'
  buddhi review-pr --auto-merge
  main cart.txt 'return err'
