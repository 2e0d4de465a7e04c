# The finding was outdated by the author's commit. A force-push drops that commit, so the finding is read again.
files: {cart.txt: "_ = err\n"}
reviewers:
  copilot: {delay: 2m}
model:
  labels: [{when: dropped, label: OUTDATED}]
story: |
  after 1m author pushes cart.txt 'return err'
  buddhi review-pr
  thread dropped outdated
  launches classify 1
  author force-pushes other.txt 'from the first head'
  buddhi review-pr
  launches classify 2
