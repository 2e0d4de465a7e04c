# A comment has no thread that would hold the merge once the question is answered.
not_on_server: A server's answers are undone on its pages.
model:
  labels: [{when: migration, label: BUSINESS_QUESTION}]
story: |
  maintainer comments 'Do not merge until the migration has run.'
  buddhi review-pr --auto-merge
  exit 3
  question 'choose option 3'
  buddhi answer 1 3
  buddhi review-pr --auto-merge
  ! merged
  maintainer pushes more.txt 'More.'
  buddhi review-pr --auto-merge
  ! merged
  buddhi undo 1
  buddhi answer 1 2
  buddhi review-pr --auto-merge
  merged
