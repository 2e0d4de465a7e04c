# Half a label is no order to the fixer. The thread says so, and a polite number then settles the question.
files: {sum.txt: "total := 0\n"}
model:
  labels: [{when: never used, label: INVALID, severity: high, confidence: 0.4}]
story: |
  buddhi review-pr --auto-merge
  maintainer replies 'never used' 'Leave, thanks'
  buddhi review-pr --auto-merge
  ! merged
  thread 'never used' 'only resembles an option'
  maintainer replies 'never used' '1, thanks!'
  buddhi review-pr --auto-merge
  merged
  pings 1
