# The maintainer gives an order and resolves the thread. The classifier keeps the question's label for it.
files: {keep.txt: "30 days\n"}
model:
  labels: [{when: Make it 60, label: BUSINESS_QUESTION, sameas: carts kept}]
  fixes: [{instruction: 60 days, edits: [{path: keep.txt, new: "60 days\n"}]}]
story: |
  buddhi review-pr --auto-merge
  maintainer replies 'long enough' 'Make it 60 days.'
  maintainer resolves 'long enough'
  buddhi review-pr --auto-merge
  ! main keep.txt '30 days'
