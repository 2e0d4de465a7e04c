# Having turned off auto-merge once, the loop still takes the pull request out of the queue for a new finding.
rules: {mergequeue: true, queuedelay: 10m, checks: [test]}
ci: [{name: test, delay: 30s}]
model:
  labels: [{when: refunds, label: BUSINESS_QUESTION}]
story: |
  maintainer arms-auto-merge
  after 4m order enqueued
  after 5m maintainer comments 'This breaks refunds.'
  buddhi review-pr --auto-merge
  pass 20m
  ! merged
