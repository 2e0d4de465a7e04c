model:
  labels:
    - when: migration
      label: BUSINESS_QUESTION
      choices: {options: [{label: Wait for the migration, effect: hold}, {label: Merge now, effect: skip}]}
story: |
  maintainer comments 'Do not merge until the migration has run.'
  buddhi review-pr --auto-merge
  question 'choose option 1'
  buddhi answer 1 1
  buddhi review-pr --auto-merge
  ! merged
