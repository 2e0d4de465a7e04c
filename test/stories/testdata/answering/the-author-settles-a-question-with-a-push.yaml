# The author makes the change by hand, and then gives the matching answer. One question was enough.
files: {keep.txt: "30 days\n"}
story: |
  buddhi review-pr --auto-merge
  author pushes keep.txt '90 days'
  buddhi answer 1 1
  pings 1
  merged
