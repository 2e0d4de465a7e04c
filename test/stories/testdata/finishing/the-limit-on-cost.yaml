files: {cart.txt: "_ = err\n"}
story: |
  buddhi review-pr --auto-merge --max-cost 0.25
  exit 4
  question 'The limit on cost'
  launches fix 0
  buddhi answer 1 2
  main cart.txt 'return err'
