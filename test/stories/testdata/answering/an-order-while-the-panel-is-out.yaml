# An order in words, and the thread resolved, while a slow review is under way.
files: {keep.txt: "30 days\n"}
tick: 1m
reviewers:
  copilot: {delay: 3m}
model:
  labels: [{when: Make it 60, sameas: carts kept}]
  fixes: [{instruction: 60 days, edits: [{path: keep.txt, new: "60 days\n"}]}]
story: |
  buddhi review-pr --auto-merge
  author pushes other.txt more
  maintainer replies 'long enough' 'Make it 60 days.'
  maintainer resolves 'long enough'
  buddhi review-pr --auto-merge
  main keep.txt '60 days'
