# A push brings new code, and so a new question. A yes to that one is acted on.
author: outsider
files: {cart.txt: "_ = err\n"}
settings: "test_command: \"true\""
story: |
  buddhi review-pr 1
  question 'Run the tests'
  outsider pushes other.txt 'more work'
  buddhi review-pr 1
  questions 1
  buddhi answer 2 'Run them here'
  questions 0
  branch cart.txt 'return err'
