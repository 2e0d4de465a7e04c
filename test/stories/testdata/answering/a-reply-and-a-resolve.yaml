# The usual way to turn a bot down: say why, and resolve the thread.
files: {keep.txt: "30 days\n"}
model:
  labels: [{when: on purpose, label: INVALID, sameas: carts kept}]
story: |
  buddhi review-pr --auto-merge
  maintainer replies 'long enough' 'That is on purpose.'
  maintainer resolves 'long enough'
  buddhi review-pr --auto-merge
  questions 0
  merged
