# Two questions stand on one thread. A number under the second is no answer to the first.
files: {keep.txt: "30 days\n"}
model:
  labels: [{when: guest carts, label: BUSINESS_QUESTION, title: 'Are guest carts kept?'}]
story: |
  buddhi review-pr
  maintainer replies 'long enough' 'Another matter: should we keep guest carts at all?'
  buddhi review-pr
  questions 2
  thread 'long enough' 'How long are carts kept' 'Are guest carts kept'
  maintainer replies 'long enough' 1
  buddhi review-pr
  branch keep.txt '30 days'
  question 'How long are carts kept'
