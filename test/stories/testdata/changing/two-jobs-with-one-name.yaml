# A green job in one workflow does not settle a red one of the same name in another.
files: {cart.txt: "panic(empty)\n"}
ci: [{name: test, workflow: unit}, {name: test, workflow: docs, failson: never}]
model:
  fixes: [{when: The check test failed, edits: [{path: cart.txt, old: panic(empty), new: return nil}]}]
story: |
  buddhi review-pr --auto-merge
  main cart.txt 'return nil'
