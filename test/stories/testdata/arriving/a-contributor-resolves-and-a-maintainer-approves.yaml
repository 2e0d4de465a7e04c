# The maintainer's later approval covers their thread, which GitHub already shows as resolved.
author: outsider
model:
  labels: [{when: Add a comment, label: OUTDATED}]
story: |
  maintainer remarks cart.txt 'Add a comment here.'
  outsider pushes cart.txt 'commented'
  outsider resolves 'Add a comment'
  pass 1h
  maintainer approves
  buddhi review-pr 1 --auto-merge
  pings 0
  merged
