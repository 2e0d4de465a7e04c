# Rounds 2 and 3 are about nothing but the loop's own lines. It says so, and offers to rethink before patching again.
files: {cart.txt: "first flaw\n"}
reviewers:
  copilot: {finds: [{line: first, says: The first flaw.}, {line: second, says: The second flaw.}, {line: third, says: The third flaw.}]}
model:
  fixes:
    - {instruction: simpler, edits: [{path: cart.txt, new: "simple and sound\n"}]}
    - {when: first, edits: [{path: cart.txt, old: first, new: second}]}
    - {when: second, edits: [{path: cart.txt, old: second, new: third}]}
story: |
  buddhi review-pr --auto-merge
  exit 3
  question 'The fixes are breeding the findings' 'Rethink the first fix' Revert
  launches fix 2
  buddhi answer 1 1
  merged
  main cart.txt 'simple and sound'
