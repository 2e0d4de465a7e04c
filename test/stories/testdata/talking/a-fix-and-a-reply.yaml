files: {keep.txt: "30 days\n"}
model:
  labels: [{when: too short, label: BUSINESS_QUESTION, title: "A month is too short"}]
  fixes: [{instruction: between us, edits: [{path: keep.txt, old: 30 days, new: 60 days}], summary: "Carts now last 60 days, the most that the contract allows."}]
reviewers: {copilot: {finds: []}}
story: |
  maintainer comments 'A month is too short.'
  buddhi review-pr --auto-merge
  buddhi answer 1 'Make it 60 and tell them the contract allows no more; between us, I doubt it matters.'
  posts 1 '> [maintainer]' 'Fixed in' 'the most that the contract allows'
  posts 0 'between us'
  main keep.txt '60 days'
