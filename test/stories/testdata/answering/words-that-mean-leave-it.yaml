# Free text goes to the fixer, even when it asks for no change.
files: {keep.txt: "30 days\n"}
model:
  fixes: [{instruction: is fine, result: left}]
story: |
  buddhi review-pr --auto-merge
  buddhi answer 1 'A month is fine.'
  thread 'long enough' 'Decided by' 'A month is fine.'
  pings 1
  merged
