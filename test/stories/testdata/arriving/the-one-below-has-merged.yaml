# A stack made by hand. Buddhi merges the lower pull request and keeps its branch. To merge into that branch would strand the work.
copies: 1
story: |
  turn-to 2
  author pushes above.txt 'more work'
  author retargets change-1
  buddhi review-pr 1 --auto-merge
  main cart.txt
  buddhi review-pr 2 --auto-merge
  merged
  main above.txt
  pings 0
