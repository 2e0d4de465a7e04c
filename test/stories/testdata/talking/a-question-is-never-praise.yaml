# The classifier takes both for praise. Only one is.
model:
  labels: [{when: curious, nothing: true}, {when: lovely, nothing: true}]
  looks: [{when: curious, label: INVALID, reason: "The list keeps the order."}]
story: |
  maintainer remarks cart.txt 'Lovely, and thanks for `ok?` too.'
  buddhi review-pr
  exit 0
  launches look 0
  maintainer comments 'Only curious, and no blocker: why a list here?'
  buddhi review-pr --auto-merge
  ! merged
  ! says 'asks for nothing'
  question 'maintainer asks' 'Send this reply' 'The list keeps the order.'
  posts 0 'keeps the order'
