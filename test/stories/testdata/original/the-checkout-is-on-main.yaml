files: {cart.txt: "_ = err\n"}
story: |
  git switch main
  remember
  buddhi review-pr 1 --cwd .
  exit 0
  branch cart.txt 'return err'
  ! main cart.txt
  checkout-unchanged
