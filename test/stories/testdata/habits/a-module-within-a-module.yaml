# The root's "go test ./..." never enters a folder that has a go.mod of its own.
needs: [go]
not_on_server: a cold build takes long, and the server chooses its tests in the same way
base:
  go.mod: "module store\n\ngo 1.22\n"
  store.go: "package store\n"
  client/go.mod: "module store/client\n\ngo 1.22\n"
files: {client/retry.go: "package client\n\nconst Tries = 3 // why\n"}
reviewers:
  copilot: {finds: [{line: why, says: Name this number.}]}
model:
  fixes: [{when: Name this, edits: [{path: client/retry.go, old: "3 // why", new: "undeclared"}]}]
story: |
  buddhi review-pr --auto-merge
  question 'breaks store/client'
  ! branch client/retry.go undeclared
