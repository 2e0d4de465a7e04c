title: "WIP: add a cart"
story: |
  buddhi review-pr --auto-merge
  ! merged
  question 'its title says WIP'
