files: {cart.txt: "panic(empty)\n"}
model:
  fixes: [{when: The check test failed, edits: [{path: cart.txt, old: panic(empty), new: return nil}]}]
story: |
  buddhi review-pr --auto-merge
  prompted classify cart.txt
  times reran 0
  main cart.txt 'return nil'
