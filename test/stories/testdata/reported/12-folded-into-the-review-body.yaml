# An all-clear headline, no threads, and three findings in a collapsed block.
files: {a.txt: "flaw\n", b.txt: "fine\nflaw\n", c.txt: "fine\nfine\nflaw\n"}
reviewers:
  copilot: {then: folded, finds: [{line: flaw, says: This value can be nil.}]}
model:
  fixes: [{edits: [{path: a.txt, old: flaw, new: sound}, {path: b.txt, old: flaw, new: sound}, {path: c.txt, old: flaw, new: sound}]}]
story: |
  buddhi review-pr --auto-merge
  times 'thread opened' 0
  summary a.txt:1 Fixed b.txt:2 Fixed c.txt:3 Fixed
  main c.txt sound
