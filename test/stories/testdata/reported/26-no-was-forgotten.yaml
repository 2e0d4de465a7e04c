# The user said no. After a restart another bot raises the point on a moved line, and gets the same answer.
files: {keep.txt: "30 days\n"}
reviewers:
  copilot: {}
  codex: {finds: [{line: 30 days of carts, says: A month may not be long enough.}]}
story: |
  buddhi review-pr
  buddhi answer 1 2
  maintainer pushes keep.txt $'a new first line\n30 days of carts'
  buddhi review-pr --auto-merge
  thread 'A month' 'answered earlier' 'Leave it at 30 days'
  pings 1
  launches fix 0
  main keep.txt '30 days'
