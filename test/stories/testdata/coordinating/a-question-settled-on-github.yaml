files: {keep.txt: "30 days\n"}
story: |
  buddhi review-pr --auto-merge
  questions 1
  maintainer resolves 'long enough'
  buddhi review-pr --auto-merge
  questions 0
  merged
