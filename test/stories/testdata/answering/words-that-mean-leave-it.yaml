# Free text goes to the fixer, even when it asks for no change.
files: {keep.txt: "30 days\n"}
model:
  fixes: [{instruction: is fine, result: left, summary: Carts are kept for a month on purpose.}]
story: |
  buddhi review-pr --auto-merge
  buddhi answer 1 'A month is fine.'
  thread 'long enough' 'Decided by' 'for a month on purpose'
  pings 1
  merged
