# The agent's words hold the bot's handle. The mention is inert, an acknowledgement costs no launch, and the summary is edited in place.
files: {cart.txt: "_ = err\n"}
reviewers:
  coderabbit: {delay: 1m}
model:
  labels: [{when: dropped, title: "As @coderabbitai says, an error is dropped"}]
  fixes: [{summary: "Done, @coderabbitai.", edits: [{path: cart.txt, old: _ = err, new: return err}]}]
story: |
  passer-by comments 'Thanks, @coderabbitai!'
  buddhi review-pr --auto-merge
  merged
  times 'unwanted task' 1
  launches classify 1
  order 'author commented ### Buddhi' 'author edited ### Buddhi'
