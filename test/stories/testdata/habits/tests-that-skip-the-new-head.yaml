# A formatter's push starts no workflow, and only a preview reports on it. The user may let that pass.
ci: []
reviewers:
  copilot: {delay: 2m}
tick: 20s
story: |
  actions ends-job test SUCCESS ''
  after 1m maintainer pushes cart.txt tidy
  after 70s 'vercel[bot]' reports-status Vercel SUCCESS 'The preview is up'
  buddhi review-pr --auto-merge
  ! merged
  question 'has not reported' test
  buddhi answer 1 'Go on without it, for this pull request'
  merged
  pings 1
