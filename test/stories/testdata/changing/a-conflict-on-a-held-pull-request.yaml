# The base is merged in only when all else is ready.
base: {cart.txt: "old\n"}
files: {cart.txt: "ours\n"}
model:
  fixes: [{when: Merge the base, keepboth: true}]
story: |
  maintainer labels 'Do Not Merge'
  maintainer moves-main cart.txt theirs
  buddhi review-pr
  launches fix 0
