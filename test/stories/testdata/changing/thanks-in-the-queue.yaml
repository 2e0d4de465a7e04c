# A comment that asks for nothing does not cost the pull request its place.
rules: {mergequeue: true, queuedelay: 10m}
tick: 30s
story: |
  after 5m maintainer comments 'Thanks, nice work!'
  buddhi review-pr --auto-merge
  merged
  times enqueued 1
