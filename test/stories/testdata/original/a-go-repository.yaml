# "go test" is found although there is a tests folder. The first fix breaks a test, and its repair lands.
needs: [go]
base:
  go.mod: "module shop\n\ngo 1.21\n"
  tests/notes.txt: "not Python\n"
  cart_test.go: "package shop\n\nimport \"testing\"\n\nfunc TestTotal(t *testing.T) {\n\tif total() != 3 {\n\t\tt.Fatal(total())\n\t}\n}\n"
files: {cart.go: "package shop\n\nfunc total() int { return 1 + 1 + 1 }\n"}
reviewers:
  copilot: {finds: [{line: 1 + 1, says: Fold the constant.}]}
model:
  fixes:
    - {failure: TestTotal, edits: [{path: cart.go, old: return 4, new: return 3}]}
    - {edits: [{path: cart.go, old: 1 + 1 + 1, new: "4"}]}
story: |
  buddhi review-pr --auto-merge
  launches fix 2
  main cart.go 'return 3'
