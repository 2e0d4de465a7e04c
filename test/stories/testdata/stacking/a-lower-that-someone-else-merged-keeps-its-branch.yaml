stacked: true
story: |
  author retargets change-1
  turn-to 1
  maintainer merges
  turn-to 2
  buddhi review-pr 2 --auto-merge
  merged
  branch-exists change-1
  pings 0
