# Each push brings one defect, which is fixed and reviewed clean. That is four successes, not a loop going nowhere.
files: {a.txt: "flaw A\n"}
reviewers:
  copilot: {finds: [{line: flaw, says: Mend this flaw.}]}
model:
  fixes: [{edits: [{old: flaw, new: sound}]}]
story: |
  buddhi review-pr
  exit 0
  author pushes b.txt 'flaw B'
  buddhi review-pr
  exit 0
  author pushes c.txt 'flaw C'
  buddhi review-pr
  exit 0
  author pushes d.txt 'flaw D'
  buddhi review-pr
  pings 0
