# A person's request, with no thread to hold the merge up, is not dropped because a bot's nits came first.
files: {cart.txt: "teh cart\n"}
reviewers:
  copilot: {finds: [{line: teh, says: A typo.}]}
model:
  labels: [{when: A typo, label: COSMETIC}, {when: rename, label: COSMETIC}]
  fixes:
    - {when: A typo, edits: [{path: cart.txt, new: "the cart\n"}]}
    - {when: rename, edits: [{path: cart.txt, new: "the basket\n"}]}
story: |
  buddhi review-pr
  maintainer comments 'Please rename cart to basket before this is merged.'
  buddhi review-pr --auto-merge
  ! main cart.txt 'the cart'
