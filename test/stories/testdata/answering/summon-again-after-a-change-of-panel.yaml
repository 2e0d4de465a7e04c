# A reviewer that has left the panel does not keep the answer from summoning the one that is on it.
reviewers:
  copilot: {}
  codex: {script: [quota]}
story: |
  buddhi review-pr --reviewers copilot
  buddhi review-pr --reviewers codex
  question 'No reviewer has reviewed'
  buddhi answer 1 1
  pings 1
  times summoned 3
