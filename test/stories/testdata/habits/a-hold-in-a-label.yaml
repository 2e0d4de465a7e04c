# Prow spells its hold as a part of a longer label.
story: |
  maintainer labels do-not-merge/hold
  buddhi review-pr --auto-merge
  ! merged
  question 'label do-not-merge/hold'
  maintainer unlabels do-not-merge/hold
  buddhi review-pr --auto-merge
  merged
