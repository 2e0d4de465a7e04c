# The agent's line is formatted before the commit. The author's untidy line is none of Buddhi's business.
needs: [gofmt]
files: {tax.go: "package tax\n\nvar  floor = 0\n\nvar rate = 19 // why\n"}
reviewers:
  copilot: {finds: [{line: why, says: Name this number.}]}
model:
  fixes: [{when: Name this, edits: [{path: tax.go, old: "= 19 // why", new: "=    standard"}]}]
story: |
  buddhi review-pr
  branch tax.go 'var rate = standard'
  branch tax.go 'var  floor'
