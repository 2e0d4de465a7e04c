# The question is unanswered, and an unrelated push changes nothing about it.
files: {cart.txt: "first flaw\n"}
reviewers:
  copilot: {finds: [{line: first, says: The first flaw.}, {line: second, says: The second flaw.}]}
model:
  fixes: [{edits: [{path: cart.txt, old: first, new: second}]}]
story: |
  buddhi review-pr --max-rounds 1
  says 'out of rounds'
  author pushes other.txt 'more work'
  buddhi review-pr --max-rounds 1
  pings 1
