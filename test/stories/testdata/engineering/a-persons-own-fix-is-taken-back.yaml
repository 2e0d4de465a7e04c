# The push that closed a question is dropped, so the question returns.
files: {keep.txt: "30 days\n"}
model:
  looks: [{when: long enough, sees: 90 days, label: OUTDATED}]
story: |
  buddhi review-pr
  author pushes keep.txt '90 days'
  buddhi review-pr
  questions 0
  author force-pushes other.txt 'from the first head'
  buddhi review-pr --auto-merge
  questions 1
  ! merged
