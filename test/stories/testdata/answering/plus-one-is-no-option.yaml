# A maintainer agrees with the bot. That does not choose option 1, which is to leave the code.
files: {sum.txt: "total := 0\n"}
model:
  labels: [{when: never used, label: INVALID, severity: high, confidence: 0.4}, {when: '+1', nothing: true}]
story: |
  buddhi review-pr --auto-merge
  questions 1
  maintainer replies 'never used' '+1'
  buddhi review-pr --auto-merge
  ! merged
