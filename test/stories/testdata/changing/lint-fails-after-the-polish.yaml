# A red check is never a nit that can be left: the head cannot merge with it.
files: {cart.txt: "teh cart\n"}
ci: [{name: lint, failson: "the  cart"}]
reviewers:
  copilot: {finds: [{line: teh, says: A typo.}]}
model:
  labels: [{when: A typo, label: COSMETIC}, {when: check lint failed, label: COSMETIC}]
  fixes:
    - {when: A typo, edits: [{path: cart.txt, new: "the  cart\n"}]}
    - {when: check lint failed, edits: [{path: cart.txt, new: "the cart\n"}]}
story: |
  buddhi review-pr --auto-merge
  pings 0
  merged
