# Two nitpicks and a bug outside the diff have no thread. Each still gets an outcome.
files: {cart.txt: "_ = err\n", a.txt: "teh\n", b.txt: "total := 0\n"}
reviewers:
  coderabbit:
    finds:
      - {line: _ = err, says: This error is dropped., place: outside the diff}
      - {line: teh, says: A typo., place: nitpick}
      - {line: total, says: The total is never used., place: nitpick}
model:
  labels: [{when: typo, label: COSMETIC}]
  fixes: [{when: typo, edits: [{path: a.txt, old: teh, new: the}]}]
story: |
  buddhi review-pr --auto-merge
  merged
  times 'thread opened' 0
  summary cart.txt:1 Fixed
  summary a.txt:1 Fixed
  summary b.txt:1 'Not changed'
