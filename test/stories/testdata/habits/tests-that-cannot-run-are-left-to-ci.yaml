settings: "test_command: no-such-runner"
files: {cart.txt: "_ = err\n"}
story: |
  buddhi review-pr --auto-merge
  main cart.txt 'return err'
  pings 0
  thread dropped 'could not judge it'
  summary 'Not tested'
