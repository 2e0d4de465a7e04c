base: {tax.txt: "rate is 20\nround down\none\ntwo\n"}
files: {tax.txt: "rate is 21\nround down\none\ntwo\n"}
reviewers:
  copilot: {finds: [{line: round down, says: "This loses a cent. Fixes #1, cc @maintainer"}]}
model:
  labels: [{when: loses a cent, outside: true, title: Tax loses a cent, reason: The remainder is dropped., sameas: loses a cent}]
  fixes: [{when: loses a cent, edits: [{old: round down, new: round evenly}]}]
story: |
  buddhi review-pr --auto-merge
  says 'as a follow-up'
  merged
  pings 0
  launches fix 0
  launches look 1
  prompted classify line_untouched
  thread 'loses a cent' 'It is real' 'left as a follow-up' 'The remainder is dropped.'
  resolved 'loses a cent'
  summary 'Tax loses a cent' copilot 'as a follow-up'
  buddhi stats
  says 'FOLLOW-UPS' 'copilot 1 1 100% of 1 1'
  buddhi stats --json
  says '"follow_ups":1'
  buddhi explain 1
  says "out of this change's scope" 'left as a follow-up' 'buddhi file 1001'
  times 'issue opened' 0
