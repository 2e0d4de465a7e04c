# Four defects in one file take one launch, and get a commit each. One fix is held, and is approved later with no launch.
files: {cart.txt: "slip one\n-\nslip two\n--\nslip three\n---\nslip four\n"}
reviewers:
  copilot:
    finds: [{line: slip one, says: The first.}, {line: slip two, says: The second.}, {line: slip three, says: The third.}, {line: slip four, says: The fourth.}]
model:
  fixes:
    - {when: first, edits: [{old: slip one, new: right one}]}
    - {when: second, edits: [{old: slip two, new: right two}, {path: .github/workflows/ci.yml, new: "on: push\n"}]}
    - {when: third, edits: [{old: slip three, new: right three}]}
    - {when: fourth, edits: [{old: slip four, new: right four}]}
story: |
  buddhi review-pr
  launches fix 1
  commits 3
  branch cart.txt 'right one' 'slip two' 'right three' 'right four'
  question 'needs your approval'
  ! question '+right three'
  buddhi answer 1 'Approve exactly this diff'
  launches fix 1
  commits 4
  head-message second
  branch cart.txt 'right one' 'right two' 'right three' 'right four'
