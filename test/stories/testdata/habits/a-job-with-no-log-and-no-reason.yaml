ci: []
story: |
  actions ends-job test FAILURE ''
  buddhi review-pr --auto-merge
  launches any 0
  question 'test never started'
