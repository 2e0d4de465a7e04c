methods: [rebase]
story: |
  buddhi review-pr --auto-merge
  order 'merged rebase'
