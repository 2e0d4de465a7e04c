# After a round of nits alone, the next are answered and not applied, so that the reviewed head stands.
files: {cart.txt: "teh cart\n"}
reviewers:
  copilot: {finds: [{line: teh, says: A typo.}, {line: the cart, says: Basket reads better.}]}
model:
  labels: [{when: typo, label: COSMETIC}, {when: Basket, label: COSMETIC}]
  fixes: [{when: typo, edits: [{path: cart.txt, old: teh, new: the}]}]
story: |
  buddhi review-pr --auto-merge
  launches fix 1
  thread Basket 'Not changed' cosmetic
  main cart.txt 'the cart'
  buddhi explain 1
  says 'not worth another review'
