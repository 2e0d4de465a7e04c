files: {cart.txt: "_ = err\n"}
model:
  labels: [{when: dropped, label: INVALID, severity: critical, confidence: 0.4}]
story: |
  buddhi review-pr --auto-merge
  exit 3
  ! resolved dropped
