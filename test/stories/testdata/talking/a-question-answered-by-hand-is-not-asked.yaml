# The user has replied to the first before the loop runs, and replies to the second while it waits.
model:
  labels: [{when: is a reply to, nothing: true}, {when: a list, label: BUSINESS_QUESTION, asks: true}, {when: a map, label: BUSINESS_QUESTION, asks: true}]
story: |
  maintainer remarks cart.txt 'Is this a list?'
  author replies 'a list' 'Yes, for the order.'
  maintainer replies 'a list' 'Thanks!'
  maintainer remarks cart.txt 'Why not a map?'
  buddhi review-pr --auto-merge
  questions 1
  question 'a map'
  pings 1
  author replies 'a map' 'It would lose the order.'
  maintainer resolves 'a list'
  buddhi review-pr --auto-merge
  ! question 'maintainer asks'
  ! merged
  maintainer resolves 'a map'
  buddhi review-pr --auto-merge
  merged
  ! thread 'a map' Buddhi
  launches look 1
