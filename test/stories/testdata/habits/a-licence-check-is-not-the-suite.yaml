# Nothing is required, and nothing was merged before. The tests run elsewhere, show up after four minutes, and fail.
ci: [{name: license/cla, status: true}, {name: ci/farm, status: true, queued: 4m, delay: 5m, failson: well}]
reviewers:
  copilot: {delay: 1m}
story: |
  buddhi review-pr --auto-merge
  ! merged
  prompted classify ci/farm
