files: {cart.txt: "_ = err\n"}
model:
  fixes: [{when: dropped, instruction: Undo what commit, edits: [{path: cart.txt, old: return err, new: _ = err}]}]
not_on_server: a server's questions are overruled on the web
story: |
  buddhi review-pr
  branch cart.txt 'return err'
  buddhi overrule 1001 'Leave it as it is'
  buddhi review-pr --auto-merge
  main cart.txt '_ = err'
  pings 0
