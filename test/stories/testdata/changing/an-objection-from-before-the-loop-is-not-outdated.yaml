# The loop first sees the head after the comment, which does not make the head the newer of the two.
files: {cart.txt: "_ = err\n"}
model:
  labels: [{when: still loses, label: OUTDATED}]
story: |
  pass 1h
  maintainer comments 'The caller still loses the error. Do not merge.'
  pass 1h
  buddhi review-pr --auto-merge
  ! merged
  question 'Hold the merge'
