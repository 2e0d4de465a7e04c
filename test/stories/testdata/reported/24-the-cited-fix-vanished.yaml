# A squash that keeps the fix reopens nothing. A force-push that drops it does, though the bot never repeats itself.
files: {cart.txt: "_ = err\n"}
story: |
  buddhi review-pr
  resolved dropped
  maintainer squashes
  buddhi review-pr
  exit 0
  launches fix 1
  maintainer force-pushes other.txt 'from the first head'
  buddhi check
  exit 4
  buddhi review-pr --auto-merge
  launches fix 2
  main cart.txt 'return err'
  main other.txt
