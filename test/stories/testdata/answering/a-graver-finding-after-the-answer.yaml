# A critical defect, which the classifier is unsure of, is not covered by the answer to a lesser question.
files: {keep.txt: "30 days\n"}
reviewers:
  copilot: {finds: [{line: 30 days, says: "Is that long enough?"}, {line: purge all, says: The purge deletes paid orders too.}]}
model:
  labels: [{when: paid orders, severity: critical, confidence: 0.3, sameas: carts kept}]
story: |
  buddhi review-pr
  buddhi answer 1 2
  author pushes purge.txt 'purge all'
  buddhi review-pr --auto-merge
  ! main purge.txt 'purge all'
