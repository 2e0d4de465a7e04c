files: {cart.txt: "_ = err\n"}
model:
  labels: [{when: dropped, label: INVALID, severity: medium, confidence: 0.7}]
not_on_server: a server's questions are overruled on the web
story: |
  buddhi review-pr --auto-merge
  merged
  buddhi overrule 1001 'Return the error'
  says 'merged already' 'a new pull request'
  launches fix 0
  buddhi rulings
  says 'Return the error'
