# The user overrules a colleague's revert. The fix is made once more, and is no reversal.
files: {cart.txt: "_ = err\n"}
story: |
  buddhi review-pr
  maintainer pushes cart.txt '_ = err'
  buddhi review-pr --auto-merge
  buddhi answer 1 2
  pings 1
  main cart.txt 'return err'
