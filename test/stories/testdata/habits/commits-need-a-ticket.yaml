# The rule wants a ticket that nothing names. Buddhi says so, and summons nobody.
files: {cart.txt: "_ = err\n"}
rules: {messagepattern: '^SHOP-\d+ '}
story: |
  buddhi review-pr
  says 'cannot write one'
  times summoned 0
  launches classify 0
