story: |
  buddhi reveiw-pr
  exit 2
  says 'unknown command' review-pr
