# The script stops at its first half, which never passes here. The fix breaks the second.
needs: [node, npm]
base:
  package.json: '{"scripts": {"test": "node --test db.test.js && node --test tax.test.js"}}'
  db.test.js: "require('node:test')('connects', () => { throw new Error('refused') })\n"
  tax.test.js: "require('node:test')('the rate', () => require('node:assert').equal(require('./tax.js'), 19))\n"
files: {tax.js: "module.exports = 19 // why\n"}
reviewers:
  copilot: {finds: [{line: why, says: Say where this comes from.}]}
model:
  fixes: [{when: Say where, edits: [{path: tax.js, old: "19 // why", new: "7"}]}]
story: |
  buddhi review-pr --auto-merge
  question 'breaks the rate'
  ! branch tax.js '= 7'
