# Nothing can judge the fix. One answer holds for the repository, and the reply tells the truth.
ci: []
settings: "test_command: no-such-runner\nci: none"
files: {cart.txt: "_ = err\n"}
story: |
  buddhi review-pr
  question 'a program is missing'
  ! branch cart.txt 'return err'
  buddhi answer 1 'Push them untested'
  branch cart.txt 'return err'
  thread dropped 'Not tested'
  buddhi rulings
  says 'Push them untested'
