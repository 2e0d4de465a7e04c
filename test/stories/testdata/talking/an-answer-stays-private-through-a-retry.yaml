# The verifier quotes the instruction, and so does the fixer after "Try again".
files: {keep.txt: "30 days\n"}
model:
  fixes: [{instruction: pedant, edits: [{path: keep.txt, old: 30 days, new: 60 days}], summary: "Make it 60 to quiet that pedant."}]
  vetoes: [{times: 1, reason: "The owner said to quiet that pedant."}]
story: |
  buddhi review-pr --auto-merge --verify-fixes on
  buddhi answer 1 'Make it 60 to quiet that pedant.'
  question 'The fix failed' 'pedant'
  buddhi answer 2 'Try again'
  main keep.txt '60 days'
  thread 'long enough' 'Fixed in'
  ! thread 'long enough' 'pedant'
  ! summary 'pedant'
