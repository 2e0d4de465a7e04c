base: {cart.txt: "old\n"}
files: {cart.txt: "ours\n"}
story: |
  maintainer moves-main cart.txt theirs
  buddhi review-pr --auto-merge
  exit 3
  question 'Merging main into the branch failed'
  ! branch cart.txt theirs
