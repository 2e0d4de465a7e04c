story: |
  buddhi review-pr
  exit 0
  times edited 1
  pass 30h
  buddhi review-pr
  exit 0
  times edited 1
  times commented 1
