# The maintainer orders the fix and resolves the thread. When the fix then fails, they must hear of it.
files: {keep.txt: "30 days\n"}
model:
  fixes: [{when: long enough, result: blocked}]
story: |
  buddhi review-pr --auto-merge
  maintainer replies 'long enough' 1
  maintainer resolves 'long enough'
  buddhi review-pr --auto-merge
  ! merged
  question 'The fix failed'
