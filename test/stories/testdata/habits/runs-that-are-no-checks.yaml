story: |
  actions ends-run workflow_dispatch deploy FAILURE
  actions ends-run dynamic 'Cleanup artifacts' FAILURE
  actions ends-run pull_request_review notify ACTION_REQUIRED
  buddhi review-pr --auto-merge
  merged
  launches any 0
  pings 0
