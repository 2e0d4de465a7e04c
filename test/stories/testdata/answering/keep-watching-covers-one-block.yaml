# The user agreed to wait for one person's thread. Another person's, later, is news.
reviewers:
  copilot: {finds: []}
model:
  labels: [{when: naming, label: INVALID}]
story: |
  maintainer remarks cart.txt 'I dislike the naming.'
  buddhi review-pr
  buddhi answer 1 1
  maintainer resolves 'dislike'
  buddhi review-pr
  exit 0
  author pushes cart.txt 'more work'
  maintainer remarks cart.txt 'The new naming is worse.'
  buddhi review-pr --auto-merge
  ! merged
  questions 1
