# With no draft, the user mends the description and says so. That is no rule for the repository.
reviewers:
  copilot: {finds: [{line: all is well, says: The description omits the tax change.}]}
model:
  labels: [{when: description, label: PR_DESCRIPTION}]
story: |
  buddhi review-pr --auto-merge
  question 'I have mended the description'
  ! merged
  buddhi answer 1 1
  merged
  buddhi rulings
  ! says description
