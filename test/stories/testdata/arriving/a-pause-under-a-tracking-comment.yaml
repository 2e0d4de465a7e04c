# The same pause, with no check: the reviewer's tracking comment says that it is still at work.
files: {login.txt: "log the password\n"}
reviewers:
  claude: {script: [silent], finds: []}
model:
  labels: [{when: looks odd, label: INVALID}]
  fixes: [{edits: [{path: login.txt, old: log the password, new: log the name}]}]
story: |
  after 10s claude comments 'Claude Code is working…'
  after 1m claude remarks login.txt 'This looks odd.'
  after 6m claude remarks login.txt 'The password is written to the log.'
  after 7m claude edits-it '**Claude finished** the task.'
  buddhi review-pr --auto-merge
  main login.txt 'log the name'
