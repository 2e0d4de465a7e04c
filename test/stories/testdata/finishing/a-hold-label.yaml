story: |
  maintainer labels 'Do Not Merge'
  buddhi review-pr --auto-merge
  question 'the label Do Not Merge'
  ! merged
  maintainer unlabels 'Do Not Merge'
  buddhi review-pr --auto-merge
  merged
