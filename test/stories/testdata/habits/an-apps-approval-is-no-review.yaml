reviewers:
  copilot: {script: [silent]}
story: |
  'scanner[bot]' comments 'No issues found.'
  'scanner[bot]' approves
  buddhi review-pr --auto-merge
  ! merged
