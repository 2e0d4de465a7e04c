# The user said to leave it, and then says otherwise on the thread. The later word stands, or is asked about.
files: {keep.txt: "30 days\n"}
model:
  labels: [{when: changed my mind, sameas: carts kept}]
story: |
  buddhi review-pr
  buddhi answer 1 2
  author replies 'long enough' 'I have changed my mind: make it 90 days.'
  buddhi review-pr --auto-merge
  ! thread 'long enough' 'answered earlier'
  ! main keep.txt '30 days'
