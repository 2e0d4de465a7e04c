# The first has asked its person and exited. A day later the second takes over, and the first then stands back in turn.
files: {cart.txt: "_ = err\n", keep.txt: "30 days\n"}
story: |
  buddhi review-pr --auto-merge
  exit 3
  pass 20h
  as maintainer buddhi review-pr 1 --dry-run
  says 'A real run would' 'stand back' "author's loop"
  as maintainer buddhi review-pr 1 --auto-merge
  says "author's loop has this pull request, and waits for an answer"
  as maintainer questions 0
  pass 5h
  as maintainer buddhi review-pr 1 --auto-merge
  says 'gone quiet'
  as maintainer questions 1
  times replied 2
  times summoned 2
  buddhi review-pr --auto-merge
  says "standing back: maintainer's loop"
  questions 0
  summary 'Standing back'
  as maintainer buddhi answer 1 2
  merged
  times replied 3
