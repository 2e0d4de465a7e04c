files: {cart.txt: "first flaw\n"}
reviewers:
  copilot: {finds: [{line: first, says: The first flaw.}, {line: second, says: The second flaw.}]}
model:
  fixes: [{edits: [{path: cart.txt, old: first, new: second}]}]
story: |
  buddhi review-pr --auto-merge --max-rounds 1
  exit 4
  says 'out of rounds'
  ! merged
