# Neither the classifier nor the look is sure that a middling finding is wrong.
files: {cart.txt: "_ = err\n"}
model:
  labels: [{when: dropped, label: INVALID, severity: medium, confidence: 0.4}]
story: |
  buddhi review-pr --auto-merge
  ! merged
  launches look 1
  pings 1
  buddhi explain
  says 'confidence 0.40'
  buddhi explain --json
  says '0.56 at stakes 0.50'
