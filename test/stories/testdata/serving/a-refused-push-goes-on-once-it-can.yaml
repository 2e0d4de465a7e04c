# Nobody answers the question. The cause is mended where no webhook tells of it, and the pull request goes on.
not_on_command_line: The command ends at the refusal, and running it again is a fresh try.
files: {cart.txt: "_ = err\n"}
story: |
  lock-branches
  after 3h question 'could not push'
  after 3h unlock-branches
  serve 24h --auto-merge
  main cart.txt 'return err'
  launches fix 1
  pings 1
  questions 0
