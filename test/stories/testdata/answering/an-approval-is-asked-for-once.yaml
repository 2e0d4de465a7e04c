# A maintainer's thread comes and goes while the approval is outstanding: two matters, two pings.
rules: {approvals: 1}
model:
  labels: [{when: naming, label: INVALID}]
story: |
  buddhi review-pr --auto-merge
  question 'approving review'
  maintainer remarks cart.txt 'I dislike the naming.'
  buddhi review-pr --auto-merge
  maintainer resolves dislike
  buddhi review-pr --auto-merge
  question 'approving review'
  ! pings 3
