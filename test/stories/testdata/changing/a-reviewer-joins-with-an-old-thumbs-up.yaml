# Codex passed the first head while it was off the panel. Seating it later does not make that a review of the second.
reviewers:
  copilot: {script: [normal], then: quota}
  codex: {script: [thumbs up], then: silent}
tick: 30s
story: |
  maintainer comments '@codex review'
  pass 5m
  buddhi review-pr --reviewers copilot
  maintainer pushes cart.txt 'nobody has seen this'
  buddhi review-pr --reviewers copilot
  exit 4
  buddhi review-pr --reviewers copilot,codex --auto-merge
  ! merged
