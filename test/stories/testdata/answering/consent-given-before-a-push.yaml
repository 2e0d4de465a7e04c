# The question was about the code as it was. The outsider has pushed since, so the yes does not cover the head.
author: outsider
files: {cart.txt: "_ = err\n"}
settings: "test_command: \"echo '--- FAIL: TestOutsider (0.00s)'; false\""
story: |
  buddhi review-pr 1 --auto-merge
  question 'Run the tests'
  outsider pushes other.txt 'code that came after the question'
  buddhi answer 1 2
  buddhi logs 1
  ! says TestOutsider
