# Fixes that remove, replace or skip an assertion are held, though the suite passes and no model can check them.
base:
  cart_test.go: "package cart\n\nfunc TestTotal(t *testing.T) {\n\tif total() != 3 {\n\t\tt.Fatal(1)\n\t}\n}\n"
  cart.test.ts: "test('total', () => {\n  expect(total()).toBe(3);\n});\n"
  test_cart.py: "def test_total():\n    assert total() == 3\n"
files:
  cart_test.go: "package cart\n\nfunc TestTotal(t *testing.T) {\n\tif total() != 3 {\n\t\tt.Fatal(1)\n\t}\n}\n// Slow.\n"
  cart.test.ts: "test('total', () => {\n  expect(total()).toBe(3);\n});\n// Slow.\n"
  test_cart.py: "def test_total():\n    assert total() == 3\n# Slow.\n"
reviewers:
  copilot: {finds: [{line: "!= 3", says: Brittle in Go.}, {line: toBe(3), says: Brittle in TypeScript.}, {line: "== 3", says: Brittle in Python.}]}
settings: "test_command: 'true'"
model:
  fixes:
    - {when: in Go, edits: [{path: cart_test.go, old: "\tif total() != 3 {\n\t\tt.Fatal(1)\n\t}\n", new: ""}]}
    - {when: in TypeScript, edits: [{path: cart.test.ts, old: toBe(3), new: toBeDefined()}]}
    - {when: in Python, edits: [{path: test_cart.py, old: "def test", new: "@pytest.mark.skip\ndef test"}]}
  faults: [{role: verify, kind: outage}]
story: |
  buddhi review-pr --auto-merge
  exit 3
  questions 3
  question 'needs your approval'
  branch cart.test.ts 'toBe(3)'
  branch cart_test.go 'total() != 3'
  ! branch test_cart.py skip
  buddhi answer 1 2
  buddhi answer 2 2
  ! merged
  buddhi answer 3 2
  merged
  main cart.test.ts toBeDefined
