# The user has picked a side. When the bot argues the other again, they are not asked again.
files: {cart.txt: "round half up\n"}
reviewers:
  copilot: {repeats: true, finds: [{line: half up, says: Banks expect half to even.}, {line: half even, says: Customers expect half up.}]}
model:
  labels: [{when: Banks, sameas: Banks}]
  fixes:
    - {when: Banks, edits: [{path: cart.txt, old: half up, new: half even}]}
    - {when: Customers, edits: [{path: cart.txt, old: half even, new: half up}]}
story: |
  buddhi review-pr --auto-merge
  question 'undo an earlier fix'
  buddhi answer 1 2
  pings 1
  main cart.txt 'half up'
