ci: []
settings: "ci: none"
files: {cart.txt: "_ = err\n"}
story: |
  buddhi review-pr --auto-merge
  main cart.txt 'return err'
  pings 0
  thread dropped 'the project has no tests'
