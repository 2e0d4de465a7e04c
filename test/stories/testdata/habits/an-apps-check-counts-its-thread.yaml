story: |
  'prover[bot]' remarks cart.txt 'A second click pays again.'
  'prover[bot]' reports-check Correctness NEUTRAL '1 issue identified'
  buddhi review-pr --auto-merge
  ! merged
  questions 1
  ! prompted classify 'issue identified'
