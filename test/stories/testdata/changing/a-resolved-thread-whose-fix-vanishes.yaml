# The maintainer resolved their thread because of the author's commit. A force-push drops it, so the finding is read again.
files: {cart.txt: "unchecked\n"}
model:
  labels: [{when: Check the input, label: OUTDATED}]
story: |
  maintainer remarks cart.txt 'Check the input.'
  author pushes cart.txt checked
  buddhi review-pr
  maintainer resolves 'Check the input'
  buddhi review-pr
  launches classify 1
  author force-pushes other.txt 'from the first head'
  buddhi review-pr --auto-merge
  launches classify 2
