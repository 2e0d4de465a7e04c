# The loop never saw the first head, but the forge remembers its checks.
ci: [{name: lint}]
tick: 1m
story: |
  actions ends-job test SUCCESS ''
  maintainer pushes cart.txt tidy
  after 7m actions ends-job test SUCCESS ''
  buddhi review-pr --auto-merge
  merged
  pings 0
