# Doing it again unasked would be a fight.
files: {cart.txt: "_ = err\n"}
story: |
  buddhi review-pr
  maintainer pushes cart.txt '_ = err'
  buddhi review-pr --auto-merge
  question 'Someone took out the fix'
  launches fix 1
  ! merged
