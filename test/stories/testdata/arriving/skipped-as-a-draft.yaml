# CodeRabbit left the draft alone. Once it is ready, the same head waits for its review.
draft: true
files: {cart.txt: "_ = err\n"}
tick: 30s
reviewers:
  copilot: {finds: []}
  coderabbit: {delay: 5m}
story: |
  coderabbit sets-status CodeRabbit 'Review skipped'
  buddhi review-pr
  author marks-ready
  buddhi review-pr --auto-merge
  ! main cart.txt '_ = err'
