# The loop did not provoke the notice, and the reviewer has worked since.
reviewers:
  codex: {script: [quota]}
story: |
  author comments '@codex review'
  pass 168h
  author comments '@codex review'
  pass 1h
  order 'review finished'
  author pushes cart.txt 'more work'
  buddhi review-pr --auto-merge
  merged
