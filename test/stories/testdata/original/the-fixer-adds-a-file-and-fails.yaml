files: {cart.txt: "_ = err\n"}
model:
  faults: [{role: fix, kind: crash, times: 1, edits: [{path: helper.txt, new: "half done\n"}]}]
story: |
  buddhi review-pr --auto-merge
  question 'The fix failed'
  buddhi answer 1 1
  main cart.txt 'return err'
  ! main helper.txt
