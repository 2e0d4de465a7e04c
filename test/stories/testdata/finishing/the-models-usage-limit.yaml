# The loop waits for the stated reset, and asks nobody.
files: {cart.txt: "_ = err\n"}
model:
  faults: [{role: fix, kind: limit, times: 1, until: 2026-01-05T12:00:00Z}]
tick: 1m
story: |
  after 2h50m launches fix 1
  buddhi review-pr --auto-merge
  main cart.txt 'return err'
  pings 0
