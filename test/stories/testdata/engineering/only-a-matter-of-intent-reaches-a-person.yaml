# The classifier guesses at two findings, and takes a third for a question. One look settles those, and leaves the real decision.
base: {deps.txt: "leftpad\n", policy.txt: "Prices are in cents.\n"}
files: {a.txt: "import leftpad\n", b.txt: "import rightpad\n", c.txt: "price in dollars\n", keep.txt: "30 days\n"}
reviewers:
  copilot:
    finds:
      - {line: import leftpad, says: "Is leftpad declared?"}
      - {line: import rightpad, says: "Is rightpad declared?"}
      - {line: in dollars, says: "Which unit do you want?"}
      - {line: 30 days, says: "Is that long enough?"}
model:
  labels: [{when: declared, severity: high, confidence: 0.4}, {when: which unit, label: BUSINESS_QUESTION}]
  looks:
    - {when: leftpad, in: deps.txt, sees: leftpad, label: INVALID, severity: high, reason: It is in deps.txt.}
    - {when: rightpad, reason: The manifest lacks it.}
    - {when: which unit, in: policy.txt, sees: cents, reason: The policy says cents.}
    - {when: long enough, label: BUSINESS_QUESTION, reason: Nothing says how long carts should last.}
  fixes:
    - {when: rightpad, edits: [{old: import rightpad, new: pad by hand}]}
    - {when: which unit, edits: [{old: dollars, new: cents}]}
story: |
  buddhi review-pr --auto-merge
  launches look 1
  pings 1
  question 'Nothing says how long'
  thread leftpad 'It is in deps.txt.'
  branch b.txt 'pad by hand'
  branch c.txt cents
  prompted fix 'The policy says cents.'
