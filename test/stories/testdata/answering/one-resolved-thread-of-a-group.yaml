# A maintainer's comment was grouped with a bot's thread. Resolving that thread does not answer the maintainer.
files: {keep.txt: "30 days\n"}
model:
  labels:
    - {when: long enough, group: keep, label: BUSINESS_QUESTION}
    - {when: The law, group: keep, label: BUSINESS_QUESTION}
story: |
  maintainer comments 'The law wants carts kept for a year.'
  buddhi review-pr --auto-merge
  questions 1
  author resolves 'long enough'
  buddhi review-pr --auto-merge
  ! merged
