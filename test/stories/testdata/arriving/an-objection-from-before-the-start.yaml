# The author resolved the thread, and a maintainer then objected, all before Buddhi first ran.
reviewers:
  copilot: {finds: []}
model:
  labels: [{when: still charges twice, label: BUSINESS_QUESTION}]
story: |
  maintainer remarks cart.txt 'A retry charges the card again.'
  author resolves 'A retry'
  pass 1h
  maintainer replies 'A retry' 'This is not fixed: it still charges twice. Do not merge.'
  pass 1h
  buddhi review-pr --auto-merge
  ! merged
