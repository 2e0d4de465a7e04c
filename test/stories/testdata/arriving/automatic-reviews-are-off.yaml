# CodeRabbit says this of each head when it reviews only on request. Nobody has asked it yet, so the loop does.
reviewers:
  coderabbit: {}
tick: 30s
story: |
  pass 10m
  coderabbit sets-status CodeRabbit 'Review skipped'
  buddhi review-pr --auto-merge
  times summoned 1
  merged
