# One fix lands, one is rolled back and one is cut off halfway. The user's checkout stays byte for byte the same.
files: {cart.txt: "_ = err\n", tax.txt: "wrong rate\n"}
reviewers:
  copilot: {finds: [{line: _ = err, says: This error is dropped.}, {line: wrong, says: The rate is wrong.}]}
settings: "test_command: '! grep broken tax.txt'"
launch: 1m
model:
  fixes: [{when: rate, edits: [{path: tax.txt, old: wrong, new: broken}]}]
not_on_server: A server has no checkout of the user's. serving/stopped-during-a-fix has the rest.
story: |
  write cart.txt 'my staged edit'
  git add cart.txt
  write tax.txt 'my unstaged edit'
  write notes.txt 'my untracked notes'
  remember
  after 90s interrupt
  buddhi review-pr
  says fix Stopped
  buddhi review-pr
  question 'The fix failed'
  checkout-unchanged
  branch cart.txt 'return err'
  branch tax.txt 'wrong rate'
  ! branch notes.txt
