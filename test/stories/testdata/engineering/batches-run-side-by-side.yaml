# Twelve defects take two launches of ten minutes, which overlap: with the classifier that makes 20 minutes, and not 30.
files:
  f0.txt: "slip\n"
  f1.txt: "slip\n"
  f2.txt: "slip\n"
  f3.txt: "slip\n"
  f4.txt: "slip\n"
  f5.txt: "slip\n"
  f6.txt: "slip\n"
  f7.txt: "slip\n"
  f8.txt: "slip\n"
  f9.txt: "slip\n"
  f10.txt: "slip\n"
  f11.txt: "slip\n"
launch: 10m
reviewers:
  copilot: {finds: [{line: slip, says: This is wrong.}]}
model:
  fixes: [{when: wrong, edits: [{old: slip, new: right}]}]
story: |
  buddhi review-pr
  launches fix 2
  commits 12
  order 09:00 09:20
  ! order 09:30
