# Sixty pull requests each wait an hour for an answer, and together use under half of one hour's allowance.
# When GitHub then refuses, every loop pauses until the reset, and the last state shows as stale.
files: {keep.txt: "30 days\n"}
copies: 59
settings: "answer_timeout: 1h"
tick: 30s
story: |
  for 60 buddhi review-pr {}
  exit 3
  under-half-the-allowance
  after 2m github limits graphql 1
  after 20m interrupt
  buddhi review-pr 1
  buddhi review-pr 2
  says 'rate limit'
  refused-requests 1
  buddhi status 1 --json
  says '"stale":true'
