# The server is stopped while its agent works. The next one finishes the job, and nobody is asked.
files: {cart.txt: "_ = err\n"}
launch: 1m
story: |
  after 90s interrupt
  buddhi review-pr --auto-merge
  says 'fix 1 defect'
  ! branch cart.txt 'return err'
  buddhi review-pr --auto-merge
  main cart.txt 'return err'
  launches classify 1
  times replied 1
  pings 0
