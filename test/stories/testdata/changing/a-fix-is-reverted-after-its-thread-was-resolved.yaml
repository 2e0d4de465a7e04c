# The maintainer resolved the thread because of the fix. That does not cover its removal.
files: {cart.txt: "_ = err\n"}
reviewers:
  copilot: {finds: []}
story: |
  maintainer remarks cart.txt 'This error is dropped.'
  buddhi review-pr
  maintainer resolves dropped
  author pushes cart.txt '_ = err'
  buddhi review-pr --auto-merge
  ! merged
  question 'Someone took out the fix'
