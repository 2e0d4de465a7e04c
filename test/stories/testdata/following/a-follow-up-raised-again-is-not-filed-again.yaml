# The second pull request moves the line, so only the model's word on the precedent ties the two.
base: {tax.txt: "rate is 20\nround down\n"}
files: {tax.txt: "rate is 21\nround down\n"}
copies: 1
reviewers:
  copilot: {finds: [{line: round down, says: This loses a cent.}]}
model:
  labels: [{when: loses a cent, outside: true, sameas: loses a cent}]
not_on_server: a server's follow-ups are each author's own, on the web
story: |
  buddhi review-pr 1
  buddhi file 1001
  turn-to 2
  maintainer pushes tax.txt $'new\nrate is 21\nround down'
  buddhi review-pr 2
  summary tax.txt:3 follow-up
  prompted classify 'left as a follow-up of an earlier pull request'
  buddhi file 1002
  says 'filed already' acme/shop/issues/3
  times 'issue opened' 1
