# A maintainer's reply on the thread closes the question everywhere. An outsider's changes nothing.
files: {keep.txt: "30 days\n"}
settings: "answer_timeout: 1h"
tick: 10s
story: |
  after 2m passer-by replies 'long enough' 2
  after 9m questions 1
  after 10m maintainer replies 'long enough' 1
  buddhi review-pr --auto-merge
  exit 0
  questions 0
  thread 'long enough' 'as decided by maintainer'
  main keep.txt '90 days'
