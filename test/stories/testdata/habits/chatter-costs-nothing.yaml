story: |
  'previews[bot]' comments 'Your preview is ready at https://pr-1.example.test'
  'coverage[bot]' comments 'Patch coverage is 80% with 3 lines missing coverage.'
  'greeter[bot]' comments 'Welcome, and thanks for your first pull request!'
  'previews[bot]' reports-check 'Pages changed' NEUTRAL '2 new files uploaded'
  'scanner[bot]' reports-check Scan SUCCESS 'No new alerts in this pull request'
  buddhi review-pr --auto-merge
  merged
  launches any 0
  pings 0
