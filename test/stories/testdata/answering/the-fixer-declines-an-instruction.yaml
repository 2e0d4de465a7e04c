# The user orders a change in words, and the fixer will not make it. That is not the user's decision to leave it.
files: {keep.txt: "30 days\n"}
model:
  fixes: [{instruction: 60 days, result: declined, summary: Thirty days is plenty.}]
story: |
  buddhi review-pr --auto-merge
  buddhi answer 1 'Make it 60 days.'
  ! merged
  question 'Thirty days is plenty'
