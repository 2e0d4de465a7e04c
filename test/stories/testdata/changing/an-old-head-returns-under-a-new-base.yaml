# The first head was reviewed only against the old base. A force-push back to it needs a review of its own.
stacked: true
story: |
  buddhi review-pr 2 --auto-merge
  author pushes more.txt 'more'
  author retargets main
  buddhi review-pr 2
  times summoned 2
  author rewinds
  buddhi review-pr 2 --auto-merge
  times summoned 3
  merged
