# The merge names the reviewed commit, so GitHub refuses it when another has just been pushed.
story: |
  before erge maintainer pushes cart.txt '_ = err'
  buddhi review-pr --auto-merge
  exit 0
  main cart.txt 'return err'
