# The upper edits the lower's line, and the lower gains a fix later. The reply to the change of base is lost.
stacked: true
files: {below.txt: "second\n"}
story: |
  author retargets change-1
  buddhi review-pr 2 --auto-merge
  turn-to 1
  author pushes cart.txt '_ = err'
  buddhi review-pr 1 --auto-merge
  merged
  times summoned 3
  turn-to 2
  github loses Retarget 1
  buddhi review-pr 2 --auto-merge
  merged
  says 'review holds'
  main below.txt second
  main cart.txt 'return err'
  commits 1
  times summoned 3
  pings 0
