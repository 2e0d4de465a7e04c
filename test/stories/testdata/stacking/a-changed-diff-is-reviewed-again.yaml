# The lower is merged with no loop running, and the forge changes the base. Both have rewritten one line since they parted.
stacked: true
files: {below.txt: "second\n"}
model: {fixes: [{when: Merge the base, keepboth: true}]}
story: |
  buddhi review-pr 2 --auto-merge
  turn-to 1
  author pushes below.txt third
  maintainer merges
  turn-to 2
  buddhi review-pr 2 --auto-merge
  merged
  main below.txt second third
  commits 1
  times summoned 2
