# A colleague pushes while the fixer works. Their commit stays, and the combined head is tested and reviewed.
files: {cart.txt: "_ = err\n"}
settings: "test_command: 'true'"
launch: 1m
story: |
  after 90s maintainer pushes theirs.txt 'their work'
  buddhi review-pr --auto-merge
  launches fix 2
  order 'maintainer pushed' 'author pushed' 'review finished' merged
  main theirs.txt 'their work'
  main cart.txt 'return err'
