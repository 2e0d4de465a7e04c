not_on_server: the server keeps its database open
files: {cart.txt: "_ = err\n", keep.txt: "30 days\n"}
story: |
  buddhi review-pr --auto-merge
  exit 3
  lose-database
  buddhi review-pr --auto-merge
  ! says 'standing back'
  questions 1
  times replied 2
  times commented 1
