# Moved off its stack, the pull request brings the commits below it, which its review never covered.
stacked: true
story: |
  buddhi review-pr 2 --auto-merge
  times summoned 1
  author retargets main
  buddhi review-pr 2 --auto-merge
  says 'the base is now main'
  times summoned 2
  merged
