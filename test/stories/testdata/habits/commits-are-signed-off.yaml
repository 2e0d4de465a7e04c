# A repository with the DCO app, and an author who signs off. The fix must be signed off too.
base: {.github/dco.yml: "require: {members: true}\n"}
files: {cart.txt: "_ = err\n"}
story: |
  git config --global format.signOff true
  git commit -q --amend --signoff --allow-empty -m 'feat: keep a cart'
  git push -q --force
  buddhi review-pr
  head-message 'Signed-off-by:'
  head-message 'fix: address review'
