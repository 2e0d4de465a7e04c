model:
  labels: [{when: 'pays again', label: OUTDATED}]
story: |
  coderabbit remarks cart.txt 'A second click pays again.'
  coderabbit resolves 'second click'
  buddhi review-pr --auto-merge
  launches classify 1
  times replied 0
  merged
