# The merged pull request had a check that the next two never get. That costs one question in all.
copies: 2
tick: 1m
story: |
  maintainer pushes web.txt page
  actions ends-job browser SUCCESS ''
  maintainer merges
  pass 1m
  actions ends-job backport SUCCESS ''
  turn-to 2
  maintainer pushes two.txt second
  buddhi review-pr 2
  question browser
  ! question backport
  buddhi answer 1 'Go on; it does not run on every pull request'
  buddhi review-pr 2
  says 'ready'
  turn-to 3
  maintainer pushes three.txt third
  buddhi review-pr 3 --auto-merge
  merged
  pings 1
