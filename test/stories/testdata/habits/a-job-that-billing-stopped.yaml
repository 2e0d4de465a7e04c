# Such a job has no log. The reason is in an annotation.
ci: []
story: |
  actions ends-job test FAILURE '' 'The job was not started because your account is locked due to a billing issue.'
  buddhi review-pr --auto-merge
  ! merged
  launches any 0
  times reran 0
  question 'test never started' 'billing issue'
