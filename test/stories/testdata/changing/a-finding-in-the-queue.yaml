# A finding that comes while the pull request is queued takes it out.
rules: {mergequeue: true, queuedelay: 10m}
model:
  labels: [{when: refunds, label: BUSINESS_QUESTION}]
story: |
  after 4m order enqueued
  after 5m maintainer comments 'This breaks refunds.'
  buddhi review-pr --auto-merge
  pass 20m
  ! merged
