reviewers:
  copilot: {then: silent}
  claude: {then: silent}
  codex: {then: silent}
  gemini: {then: silent}
tick: 10s
story: |
  buddhi review-pr --auto-merge
  exit 4
  says 'was not reviewed'
  ! says clean
  ! merged
