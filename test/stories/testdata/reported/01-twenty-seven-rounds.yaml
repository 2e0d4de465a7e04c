# Each head brings three new findings. The loop stops long before its cap, asks once, and never calls that clean.
files:
  a.txt: &four "flaw A\nflaw B\nflaw C\nflaw D\n"
  b.txt: *four
  c.txt: *four
reviewers:
  copilot:
    nitpicker: true
    finds: [{line: flaw A, says: Mend flaw A.}, {line: flaw B, says: Mend flaw B.}, {line: flaw C, says: Mend flaw C.}, {line: flaw D, says: Mend flaw D.}]
model:
  fixes:
    - {when: flaw A, edits: [{path: a.txt, old: flaw A, new: one}, {path: b.txt, old: flaw A, new: one}, {path: c.txt, old: flaw A, new: one}]}
    - {when: flaw B, edits: [{path: a.txt, old: flaw B, new: two}, {path: b.txt, old: flaw B, new: two}, {path: c.txt, old: flaw B, new: two}]}
    - {when: flaw C, edits: [{path: a.txt, old: flaw C, new: three}, {path: b.txt, old: flaw C, new: three}, {path: c.txt, old: flaw C, new: three}]}
story: |
  buddhi review-pr --auto-merge --max-rounds 20
  exit 3
  questions 1
  question 'have not lowered the count' '3 → 3 → 3 → 3'
  ! says clean
  ! says 'ready to merge'
  buddhi review-pr --auto-merge --max-rounds 20
  pings 1
  ! merged
