# The finding is opened again, though its thread is resolved, and the new head is reviewed.
files: {cart.txt: "_ = err\n"}
model:
  labels: [{when: dropped, label: INVALID, severity: medium, confidence: 0.7}]
not_on_server: a server's questions are overruled on the web
story: |
  buddhi review-pr
  resolved dropped
  buddhi overrule 1001 'Return the error'
  says 'Overruled 1001'
  buddhi review-pr --auto-merge
  main cart.txt 'return err'
  prompted fix 'Return the error'
  thread dropped 'Not changed' 'Fixed in'
  pings 0
  buddhi explain 1
  says 'a verdict that went ahead on confidence 0.70' 'Return the error'
