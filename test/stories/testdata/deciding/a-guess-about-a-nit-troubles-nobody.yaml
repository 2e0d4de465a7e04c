files: {cart.txt: "_ = err\n"}
model:
  labels: [{when: dropped, label: INVALID, severity: low, confidence: 0.2}]
not_on_server: a server's digest is each author's own, on the web
story: |
  buddhi review-pr --auto-merge
  merged
  pings 0
  buddhi digest
  says 'Merged: 1' 'Add a cart' 'Went ahead unasked: 1' '20% sure' 'Model cost: $0.50'
