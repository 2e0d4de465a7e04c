files: {cart.txt: "_ = err\n"}
not_on_server: A server has no checkout of the user's.
story: |
  git switch main
  remember
  buddhi review-pr 1 --cwd .
  exit 0
  branch cart.txt 'return err'
  ! main cart.txt
  checkout-unchanged
