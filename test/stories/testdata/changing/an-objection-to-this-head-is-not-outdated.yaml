# Nothing has been pushed since the maintainer wrote. The model must not overrule them by calling it outdated.
files: {cart.txt: "_ = err\n"}
model:
  labels: [{when: still loses, label: OUTDATED}]
story: |
  buddhi review-pr
  maintainer comments 'The caller still loses the error. Do not merge.'
  buddhi review-pr --auto-merge
  ! merged
