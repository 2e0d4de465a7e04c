files: {login.txt: "handle login\n"}
reviewers:
  gemini: {finds: [{line: handle login, says: "The handler has no rate limit, so its quota can be exhausted."}]}
model:
  fixes: [{when: rate limit, edits: [{path: login.txt, old: handle login, new: throttle logins}]}]
story: |
  buddhi review-pr --auto-merge
  times 'review finished' 2
  main login.txt throttle
