# A finding quotes a limit notice. It stays a finding, and its reviewer stays on the panel.
files: {limit.txt: "return 500\n"}
reviewers:
  codex: {finds: [{line: "500", says: 'When the API says "You have reached your usage limits for code reviews", this should return 429.'}]}
model:
  fixes: [{when: "429", edits: [{path: limit.txt, old: "500", new: "429"}]}]
story: |
  buddhi review-pr --auto-merge
  ! says 'out of quota'
  times 'review finished' 2
  main limit.txt 429
