files: {cart.txt: "_ = err\n"}
story: |
  write private.txt 'not for the pull request'
  buddhi review-pr --auto-merge
  main cart.txt 'return err'
  ! main private.txt
