# Reading the findings takes 69% of the day's model budget. The medium fix gets less effort, and the slight one waits.
files: {a.txt: "leak\n", b.txt: "typo\n"}
settings: "daily_cost: 0.36\ntimezone: UTC\n"
tick: 30m
reviewers:
  copilot:
    finds: [{line: leak, says: A handle leaks.}, {line: typo, says: A wrong word.}]
model:
  labels: [{when: leaks, severity: medium}, {when: wrong word, severity: low}]
  fixes:
    - {when: leaks, edits: [{old: leak, new: closed}]}
    - {when: wrong word, edits: [{old: typo, new: right}]}
story: |
  after 6h branch a.txt closed
  after 6h branch b.txt typo
  after 6h ! merged
  buddhi review-pr --auto-merge
  says 'effort lowered from medium to low'
  main a.txt closed
  main b.txt right
  launches fix 2
  pings 0
