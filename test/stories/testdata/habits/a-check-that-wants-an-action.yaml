# The sign-off check has run, and says what it lacks. That is no run waiting for approval.
rules: {checks: [DCO]}
story: |
  'dco[bot]' reports-check DCO ACTION_REQUIRED 'A commit lacks its sign-off'
  buddhi review-pr
  says 'DCO asks for an action: A commit lacks its sign-off'
  ! says 'needs approval'
  ! question 'Always ignore'
  launches any 0
