# The approved diff lands on top of a colleague's push, which is kept.
files: {cart.txt: "_ = err\n"}
model:
  fixes: [{when: dropped, edits: [{path: cart.txt, old: _ = err, new: return err}, {path: .github/workflows/ci.yml, new: "on: push\n"}]}]
story: |
  buddhi review-pr --auto-merge
  question 'needs your approval'
  maintainer pushes other.txt 'their work'
  buddhi answer 1 2
  launches fix 1
  main cart.txt 'return err'
  main other.txt 'their work'
