# The finding was dismissed only because its thread was resolved. Reopened, it is read and fixed.
files: {cart.txt: "_ = err\n"}
reviewers:
  codex: {}
story: |
  author comments '@codex review'
  pass 1h
  author resolves dropped
  buddhi review-pr
  maintainer reopens dropped
  buddhi review-pr
  branch cart.txt 'return err'
