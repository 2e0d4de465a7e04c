# The base is merged in when all else is ready, and the new head is reviewed.
files: {cart.txt: "_ = err\n"}
rules: {uptodate: true, checks: [test]}
story: |
  maintainer moves-main other.txt 'other work'
  buddhi review-pr --auto-merge
  says 'fix 1 defect' 'found nothing' 'merge main into the branch' summon 'merged'
  times 'review finished' 3
  main other.txt
