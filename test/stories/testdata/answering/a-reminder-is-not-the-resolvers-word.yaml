# The author resolved the thread, and a maintainer then objected. Buddhi's reminder, posted as the author, does not overrule them.
files: {keep.txt: "30 days\n"}
model:
  labels: [{when: Legal must, label: BUSINESS_QUESTION, sameas: carts kept}]
story: |
  buddhi review-pr --auto-merge
  author resolves 'long enough'
  pass 1h
  maintainer replies 'long enough' 'This is not settled. Legal must agree before we merge.'
  buddhi review-pr --auto-merge
  ! merged
