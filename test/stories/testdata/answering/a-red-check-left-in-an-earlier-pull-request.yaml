# The user left this failure in one pull request. The next is blocked by it too, and does not wait with an empty inbox.
copies: 1
ci: [{name: test}, {name: deploy, failson: A shop}]
model:
  labels: [{when: check deploy failed, label: BUSINESS_QUESTION, title: The deploy token has expired, sameas: deploy token}]
story: |
  buddhi review-pr 1 --auto-merge
  buddhi answer 1 'Leave it as it is'
  turn-to 2
  buddhi review-pr 2 --auto-merge
  says 'blocked: CI is red'
  questions 1
