# The loop put the pull request in the queue, so it takes it out when the gate shuts again.
rules: {mergequeue: true, queuedelay: 10m}
story: |
  after 4m order enqueued
  after 5m maintainer labels 'Do Not Merge'
  buddhi review-pr --auto-merge
  question 'the label Do Not Merge'
  pass 20m
  ! merged
