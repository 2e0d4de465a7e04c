# Two findings each bring a draft. The second, written before the first was used, does not overwrite it.
files: {cart.txt: "tax\nfees\n"}
reviewers:
  copilot: {finds: [{line: tax, says: The description omits the tax.}, {line: fees, says: The description omits the fees.}]}
model:
  labels:
    - {when: the tax, label: PR_DESCRIPTION, choices: {why: Short., options: [{label: Use this draft, effect: describe, text: "A cart, with tax."}, {label: Leave it, effect: skip}]}}
    - {when: the fees, label: PR_DESCRIPTION, choices: {why: Short., options: [{label: Use this draft, effect: describe, text: "A cart, with fees."}, {label: Leave it, effect: skip}]}}
story: |
  buddhi review-pr --auto-merge
  buddhi answer 1 1
  buddhi answer 2 1
  description 'with tax'
  ! resolved fees
  ! merged
