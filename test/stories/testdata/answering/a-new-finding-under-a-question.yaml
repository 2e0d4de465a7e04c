# A reply that is no answer is still read: it may be a finding.
files: {cart.txt: "_ = err\n"}
reviewers:
  copilot: {finds: [{line: _ = err, says: The description omits the tax change.}]}
model:
  labels:
    - {when: is dropped}
    - when: omits the tax change
      label: PR_DESCRIPTION
      choices: {why: It is short., options: [{label: Use this draft, effect: describe, text: "A cart, with tax."}, {label: Leave it, effect: skip}]}
story: |
  buddhi review-pr --auto-merge
  maintainer replies description 'Also, the error on this line is dropped.'
  buddhi review-pr --auto-merge
  buddhi answer 1 1
  ! main cart.txt '_ = err'
