# The tests are an outsider's code, and run only on the user's word.
author: outsider
files: {cart.txt: "_ = err\n"}
settings: "test_command: \"echo '--- FAIL: TestOutsider (0.00s)'; false\""
story: |
  buddhi review-pr 1 --auto-merge
  exit 3
  question 'Run the tests of a pull request by outsider'
  ! says TestOutsider
  buddhi answer 1 2
  buddhi logs 1
  says TestOutsider
  main cart.txt 'return err'
  times 'branch deleted' 0
