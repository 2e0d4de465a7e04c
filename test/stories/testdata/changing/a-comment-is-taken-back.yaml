# The maintainer edits their request away before anything has read it. The old text is not carried out.
reviewers:
  copilot: {delay: 5m, finds: []}
model:
  labels: [{when: Delete the cart}, {when: Never mind, nothing: true}]
  fixes: [{when: Delete the cart, edits: [{path: cart.txt, new: "gone\n"}]}]
story: |
  maintainer comments 'Delete the cart logic.'
  after 2m maintainer edits-it 'Never mind, wrong pull request.'
  buddhi review-pr --auto-merge
  main cart.txt 'all is well'
