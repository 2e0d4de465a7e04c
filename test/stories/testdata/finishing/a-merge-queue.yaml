rules: {mergequeue: true, queuedelay: 5m}
story: |
  after 4m times 'branch deleted' 0
  buddhi review-pr --auto-merge
  exit 0
  order enqueued merged
  times 'branch deleted' 1
