files: {keep.txt: "30 days\n"}
story: |
  buddhi review-pr --auto-merge
  exit 3
  buddhi answer 1 1
  prompted fix 'Keep carts for 90 days.'
  main keep.txt '90 days'
