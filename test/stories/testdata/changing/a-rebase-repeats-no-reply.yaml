# A squash keeps the author's fix. The thread has heard that it is outdated, and does not hear it again.
files: {cart.txt: "_ = err\n"}
reviewers:
  copilot: {delay: 2m}
model:
  labels: [{when: dropped, label: OUTDATED}]
story: |
  after 1m author pushes cart.txt 'return err'
  buddhi review-pr
  thread dropped outdated
  author squashes
  buddhi review-pr
  ! thread dropped 'It is outdated' 'It is outdated'
