# Building on a fix is not taking it out.
files: {cart.txt: "_ = err\n"}
story: |
  buddhi review-pr
  maintainer pushes cart.txt 'return wrap(err)'
  buddhi review-pr --auto-merge
  pings 0
  main cart.txt 'return wrap(err)'
