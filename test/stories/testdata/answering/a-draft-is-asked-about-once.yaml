# Each push to a draft is reviewed. None of them is a reason to say again that it is a draft.
draft: true
story: |
  buddhi review-pr --auto-merge
  author pushes cart.txt 'more work'
  buddhi review-pr --auto-merge
  author pushes cart.txt 'yet more work'
  buddhi review-pr --auto-merge
  questions 1
  pings 1
