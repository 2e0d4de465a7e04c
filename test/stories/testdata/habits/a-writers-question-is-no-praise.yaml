model:
  labels: [{when: curious, nothing: true}]
story: |
  maintainer remarks cart.txt 'Only curious, and no blocker: why a list here?'
  buddhi review-pr --auto-merge
  ! merged
  question 'thread by maintainer'
