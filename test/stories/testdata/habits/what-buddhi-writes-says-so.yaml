# Replies, the summary and commits go out under the user's name, and say who wrote them. A summons stays bare.
reviewers: {codex: {finds: [{line: "write()", says: "You should check this error."}]}}
files: {cart.txt: "write()\n"}
model:
  fixes: [{when: "check this error", edits: [{old: "write()", new: "checked"}]}]
story: |
  buddhi review-pr
  exit 0
  thread 'check this error' 'Fixed in' 'Written by Buddhi'
  summary 'Written by Buddhi'
  head-message 'Generated-by: Buddhi'
  order 'commented @codex review' 'review finished'
