files: {login.txt: "log the password\n"}
reviewers:
  claude: {script: [silent]}
model:
  labels: [{when: written to the log}]
  fixes: [{edits: [{path: login.txt, old: log the password, new: log the name}]}]
story: |
  after 1m claude comments 'The retry logic looks good. The password in login.txt is written to the log in plain text.'
  buddhi review-pr --auto-merge
  main login.txt 'log the name'
