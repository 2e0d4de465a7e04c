# The thread is a bot's and is resolved, so it holds nothing up. The model must not overrule the person in it.
files: {sum.txt: "total := 0\n"}
story: |
  buddhi review-pr
  resolved 'never used'
  maintainer replies 'never used' 'No, the bot is right: it is never used. Fix this before merging.'
  buddhi review-pr --auto-merge
  ! merged
