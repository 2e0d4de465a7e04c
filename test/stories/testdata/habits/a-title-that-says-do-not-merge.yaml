title: "[DO NOT MERGE] Add a cart"
story: |
  buddhi review-pr --auto-merge
  ! merged
  question 'its title says DO NOT MERGE'
