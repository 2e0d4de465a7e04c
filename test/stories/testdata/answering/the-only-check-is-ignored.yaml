# A check has run, and the user has ruled it out. They are not told that none has started.
ci: [{name: canary, failson: A shop}]
tick: 1m
story: |
  buddhi review-pr --auto-merge
  buddhi answer 1 'Always ignore the check canary'
  ! question 'No check has started'
