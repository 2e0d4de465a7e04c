base: {refund_test.go: "package refund\n\n// Builds an order.\nfunc order() {}\n"}
files: {refund_test.go: "package refund\n\n// Builds a payed order.\nfunc order() {}\n"}
reviewers:
  copilot: {finds: [{line: payed, says: The comment is misspelt.}]}
model:
  fixes: [{when: misspelt, edits: [{path: refund_test.go, old: payed, new: paid}]}]
story: |
  buddhi review-pr --auto-merge
  questions 0
  merged
  main refund_test.go 'a paid order'
