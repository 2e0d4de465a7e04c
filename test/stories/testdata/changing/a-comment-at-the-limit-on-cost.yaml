# A fix that is made and paid for goes out, though a comment that came meanwhile must wait for the user.
files: {cart.txt: "_ = err\n"}
launch: 1m
story: |
  after 100s maintainer comments 'Thanks!'
  buddhi review-pr --max-cost 0.5
  launches fix 1
  branch cart.txt 'return err'
