# The user chose 90 days, and the fix trips a wire. The second attempt is still told what they chose.
files: {keep.txt: "30 days\n"}
model:
  fixes:
    - {instruction: 90 days, times: 1, edits: [{path: keep.txt, new: "90 days\n"}, {path: .github/workflows/ci.yml, new: "on: push\n"}]}
    - {instruction: 90 days, edits: [{path: keep.txt, new: "90 days\n"}]}
    - {when: long enough, edits: [{path: keep.txt, new: "45 days, at a guess\n"}]}
story: |
  buddhi review-pr --auto-merge
  buddhi answer 1 1
  question 'needs your approval'
  buddhi answer 2 1
  main keep.txt '90 days'
