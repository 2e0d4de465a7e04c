base: {tax.txt: "rate is 20\nround down\none\ntwo\n"}
files: {tax.txt: "rate is 21\nround down\none\ntwo\n"}
reviewers:
  copilot: {finds: [{line: round down, says: "This loses a cent. Fixes #1, cc @maintainer"}]}
model:
  labels: [{when: loses a cent, outside: true, title: Tax loses a cent, reason: The remainder is dropped., sameas: loses a cent}]
  fixes: [{when: loses a cent, edits: [{old: round down, new: round evenly}]}]
not_on_server: a server's follow-ups are each author's own, on the web
story: |
  buddhi review-pr --auto-merge
  says RESULT follow-up 'Tax loses a cent' 'buddhi file'
  buddhi digest
  says 'Follow-ups: 1' '1001. acme/shop#1: Tax loses a cent (no issue yet)'
  buddhi file
  says 1001 acme/shop#1 'Tax loses a cent' tax.txt:2
  buddhi file 1001 7
  says 'nothing was filed' 'no follow-up "7"'
  times 'issue opened' 0
  before acme/shop/issues github loses acme/shop/issues 1
  buddhi file 1001
  says 'is now' acme/shop/issues/2
  buddhi file 1001
  says 'filed already' acme/shop/issues/2
  times 'issue opened' 1
  times 'unwanted task' 0
  buddhi digest --json
  says '"follow_ups":[{"number":1001' '"issue":' acme/shop/issues/2
  buddhi explain 1
  says issue acme/shop/issues/2
  buddhi file
  says 'No follow-up'
