# The base branch never had this test, so changing it is ordinary work.
files: {tests/test_refund.py: "def test_twice(order):\n    with raises(Exception):\n        order.refund()\n"}
settings: "tests: off"
reviewers:
  copilot: {finds: [{line: raises(Exception), says: Any error would satisfy this.}]}
model:
  fixes: [{when: Any error, edits: [{path: tests/test_refund.py, old: raises(Exception), new: raises(AlreadyRefunded)}]}]
story: |
  buddhi review-pr --auto-merge
  questions 0
  merged
  main tests/test_refund.py AlreadyRefunded
