# The package.json has tests of its own, which pass. They say nothing of a change to Python.
needs: [node, npm, python3]
base:
  package.json: '{"scripts": {"test": "node --test widget.test.js"}}'
  widget.test.js: "require('node:test')('shows', () => {})\n"
  test_tax.py: "import unittest, tax\nclass Tax(unittest.TestCase):\n    def test_rate(self):\n        self.assertEqual(tax.RATE, 19)\n"
files: {tax.py: "RATE = 19  # why\n"}
reviewers:
  copilot: {finds: [{line: why, says: Say where the rate comes from.}]}
model:
  fixes: [{when: where the rate, edits: [{path: tax.py, old: "19  # why", new: "7"}]}]
story: |
  buddhi review-pr --auto-merge
  question test_rate
  ! branch tax.py '= 7'
