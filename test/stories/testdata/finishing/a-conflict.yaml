base: {cart.txt: "old\n"}
files: {cart.txt: "ours\n"}
model:
  fixes: [{when: Merge the base, keepboth: true}]
story: |
  maintainer moves-main cart.txt theirs
  buddhi review-pr --auto-merge
  main cart.txt ours theirs
  times 'review finished' 2
