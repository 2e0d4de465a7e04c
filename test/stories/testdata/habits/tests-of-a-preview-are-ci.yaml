# Browser tests start when the preview has been deployed.
story: |
  actions ends-run deployment_status browser FAILURE
  buddhi review-pr --auto-merge
  ! merged
