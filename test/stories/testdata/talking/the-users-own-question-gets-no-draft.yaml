# It holds the merge, and a colleague's next word answers it.
model:
  labels: [{when: too short, label: BUSINESS_QUESTION, asks: true}]
story: |
  author comments '@maintainer is a month too short?'
  buddhi review-pr --auto-merge
  question 'Your question has no answer yet'
  launches look 0
  maintainer comments 'Yes.'
  buddhi review-pr --auto-merge
  merged
  pings 1
