# After an error a reviewer is summoned once more. One that finds the pull request too large comes back only with --rr.
reviewers:
  copilot: {script: [too large]}
  codex: {script: [error]}
not_on_server: A server has nothing like --rr.
story: |
  buddhi review-pr
  exit 0
  summary 'reviewed by codex' 'too large'
  buddhi review-pr
  times summoned 3
  buddhi review-pr --rr
  summary 'reviewed by codex and copilot'
