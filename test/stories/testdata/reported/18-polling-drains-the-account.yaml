# Sixty pull requests each wait an hour for their author, and together use under half of one hour's allowance.
# When GitHub then refuses, every loop pauses until the reset, and the last state shows as stale.
draft: true
copies: 59
settings: "answer_timeout: 1h"
tick: 1m
not_on_server: This is the command line's polling. The test of tools/load holds a server to the same limits.
story: |
  for 60 buddhi review-pr {} --auto-merge
  says draft
  under-half-the-allowance
  after 2m github limits graphql 1
  after 20m interrupt
  buddhi review-pr 1 --auto-merge
  buddhi review-pr 2
  says 'rate limit'
  refused-requests 1
  buddhi status 1 --json
  says '"stale":true'
