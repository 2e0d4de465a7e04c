# The objection came after the fix, so that fix cannot have settled it, whatever the fixer says.
files: {cart.txt: "_ = err\n"}
story: |
  buddhi review-pr
  thread dropped Fixed
  maintainer replies dropped 'This fix is wrong: the caller still loses the error. Do not merge.'
  buddhi review-pr --auto-merge
  ! merged
