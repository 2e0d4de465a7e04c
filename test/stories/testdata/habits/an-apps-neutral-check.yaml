# The check is not red, and it is all that the app posts.
story: |
  'prover[bot]' reports-check Correctness NEUTRAL '2 bugs detected'
  buddhi review-pr --auto-merge
  prompted classify 'Correctness' '2 bugs detected'
  ! merged
