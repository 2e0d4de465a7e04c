files: {cart.txt: "_ = err\n"}
not_on_server: A server has no checkout of the user's.
story: |
  write private.txt 'not for the pull request'
  buddhi review-pr --auto-merge
  main cart.txt 'return err'
  ! main private.txt
