# The check is optional and red on every head. The user has said to keep watching.
ci: [{name: test}, {name: canary, failson: A shop}]
rules: {checks: [test]}
reviewers:
  copilot: {delay: 1m, finds: []}
model:
  labels: [{when: check canary failed, label: INVALID, sameas: canary}]
story: |
  buddhi review-pr
  question 'CI is red'
  buddhi answer 1 1
  author pushes other.txt 'more work'
  buddhi review-pr
  pings 1
