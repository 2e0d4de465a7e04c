# A test that fails before the fix too is reported as such, and costs neither the fix nor a repair.
files: {cart.txt: "_ = err\n"}
settings: "test_command: \"echo '--- FAIL: TestClock (0.00s)'; false\""
story: |
  buddhi review-pr --auto-merge
  says TestClock
  says 'before the change too'
  launches fix 1
  main cart.txt 'return err'
