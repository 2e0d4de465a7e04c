# What a reviewer said before it failed does not pass for its second try, which never comes.
files: {login.txt: "log the password\n"}
reviewers:
  claude: {script: [silent, silent], finds: []}
model:
  labels: [{when: looks odd, label: INVALID}]
  fixes: [{edits: [{path: login.txt, old: log the password, new: log the name}]}]
story: |
  after 1m claude comments 'The first line looks odd to me.'
  after 2m claude comments '**Claude encountered an error**'
  buddhi review-pr --auto-merge
  times summoned 2
  ! merged
