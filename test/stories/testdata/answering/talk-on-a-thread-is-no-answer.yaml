# A maintainer thinks aloud under a question. That decides nothing, here or in later pull requests.
files: {keep.txt: "30 days\n"}
model:
  labels: [{when: ask legal, nothing: true}]
  fixes: [{instruction: ask legal, result: declined, summary: This asks for no change.}]
story: |
  buddhi review-pr --auto-merge
  maintainer replies 'long enough' 'Good question. I will ask legal tomorrow.'
  buddhi review-pr --auto-merge
  ! merged
  questions 1
  thread 'long enough' 'The question is still open'
  buddhi rulings
  ! says 'ask legal'
