# A critical defect is no part of the question that it was likened to, so to leave the question's code does not skip it.
files: {keep.txt: "30 days\n"}
reviewers:
  copilot: {finds: [{line: 30 days, says: "Is that long enough?"}, {line: purge all, says: The purge deletes paid orders too.}]}
model:
  labels: [{when: paid orders, severity: critical, sameas: carts kept}]
  fixes: [{when: paid orders, edits: [{path: purge.txt, new: "purge carts\n"}]}]
story: |
  buddhi review-pr --auto-merge
  author pushes purge.txt 'purge all'
  buddhi review-pr --auto-merge
  buddhi answer 1 2
  ! main purge.txt 'purge all'
