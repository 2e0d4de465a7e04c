# Words under a question answer it once the classifier has read them as an order on that point.
files: {keep.txt: "30 days\n"}
model:
  labels: [{when: Make it 60, sameas: carts kept}]
  fixes: [{instruction: 60 days, edits: [{path: keep.txt, new: "60 days\n"}]}]
story: |
  buddhi review-pr --auto-merge
  maintainer replies 'long enough' 'Make it 60 days.'
  buddhi review-pr --auto-merge
  main keep.txt '60 days'
  pings 1
