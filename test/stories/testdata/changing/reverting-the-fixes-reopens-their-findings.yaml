# The user has the fixes reverted. The first flaw is back, and the bot does not repeat itself.
files: {cart.txt: "first flaw\n"}
reviewers:
  copilot: {finds: [{line: first, says: The first flaw.}, {line: second, says: The second flaw.}, {line: third, says: The third flaw.}]}
model:
  fixes:
    - {when: third, instruction: Revert, edits: [{path: cart.txt, new: "first flaw\n"}]}
    - {when: first, times: 1, edits: [{path: cart.txt, old: first, new: second}]}
    - {when: second, times: 1, edits: [{path: cart.txt, old: second, new: third}]}
story: |
  buddhi review-pr --auto-merge
  question 'The fixes are breeding the findings'
  buddhi answer 1 2
  branch cart.txt 'first flaw'
  ! merged
  ! summary 'The first flaw. | copilot | Fixed in'
