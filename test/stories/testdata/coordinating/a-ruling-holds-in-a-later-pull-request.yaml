files: {keep.txt: "30 days\n"}
copies: 2
story: |
  buddhi review-pr 1
  buddhi answer 1 2
  turn-to 2
  buddhi review-pr 2
  exit 0
  thread 'long enough' 'answered earlier' '#1'
  buddhi rulings forget 1
  buddhi review-pr 3
  exit 3
