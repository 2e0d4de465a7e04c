# No label is guessed from prose. The finding goes to a person.
files: {cart.txt: "_ = err\n"}
model:
  faults: [{role: classify, kind: prose}]
story: |
  buddhi review-pr --auto-merge --json
  exit 3
  says CLASSIFICATION_FAILED
  ! resolved dropped
  buddhi answer 1 1
  main cart.txt 'return err'
