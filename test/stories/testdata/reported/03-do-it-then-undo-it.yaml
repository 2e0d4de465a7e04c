# A fix that would restore what the last one removed is not pushed. One question shows both arguments.
files: {cart.txt: "round half up\n"}
reviewers:
  copilot: {finds: [{line: half up, says: Banks expect half to even.}, {line: half even, says: Customers expect half up.}]}
model:
  fixes:
    - {when: Banks, edits: [{path: cart.txt, old: half up, new: half even}]}
    - {when: Customers, edits: [{path: cart.txt, old: half even, new: half up}]}
story: |
  buddhi review-pr --auto-merge
  exit 3
  questions 1
  question 'undo an earlier fix' 'Banks expect' 'Customers expect'
  branch cart.txt 'half even'
  buddhi answer 1 1
  merged
  main cart.txt 'half even'
