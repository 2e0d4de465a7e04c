# The author changes the code and resolves the question's thread. The bot finds the change wrong, and that is news.
files: {keep.txt: "30 days\n"}
reviewers:
  copilot: {finds: [{line: 30 days, says: "Is that long enough?"}, {line: 3 days, says: Carts now expire before checkout.}]}
model:
  labels: [{when: expire before, severity: critical, sameas: carts kept}]
  fixes: [{when: expire before, edits: [{path: keep.txt, new: "90 days\n"}]}]
story: |
  buddhi review-pr --auto-merge
  author pushes keep.txt '3 days'
  author resolves 'long enough'
  buddhi review-pr --auto-merge
  ! main keep.txt '3 days'
