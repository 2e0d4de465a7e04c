# The user has said that the branch is long-lived, as develop is. Its release does not delete it.
copies: 2
story: |
  turn-to 3
  author pushes beside.txt 'other work'
  author retargets change-1
  maintainer merges
  turn-to 2
  author pushes above.txt 'more work'
  author retargets change-1
  buddhi review-pr 2 --auto-merge
  buddhi answer 1 'change-1 is long-lived; always merge into it'
  merged
  times 'branch deleted' 1
  turn-to 1
  buddhi review-pr 1 --auto-merge
  merged
  times 'branch deleted' 1
