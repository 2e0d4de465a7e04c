# The conflict is resolved for the base's side, which lacks the fix. The finding reopens.
base: {cart.txt: "old\n"}
files: {cart.txt: "_ = err\n"}
model:
  fixes: [{when: Merge the base, edits: [{path: cart.txt, new: "_ = err\ntheirs\n"}]}]
story: |
  buddhi review-pr
  branch cart.txt 'return err'
  maintainer moves-main cart.txt theirs
  buddhi review-pr --auto-merge
  ! main cart.txt '_ = err'
