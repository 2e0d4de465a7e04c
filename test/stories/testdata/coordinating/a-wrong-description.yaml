reviewers:
  copilot: {finds: [{line: all is well, says: The description omits the tax change.}]}
model:
  labels:
    - when: description
      label: PR_DESCRIPTION
      choices: {why: It is short., options: [{label: Use this draft, effect: describe, text: "A cart, with tax."}, {label: Leave it, effect: skip}]}
story: |
  buddhi review-pr --auto-merge
  buddhi answer 1 1
  description 'A cart, with tax.'
  merged
