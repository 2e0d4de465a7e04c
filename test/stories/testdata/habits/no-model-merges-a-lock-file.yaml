# The agent would keep both sides. With no manifest, npm cannot make the file again, so a person is asked.
base: {package-lock.json: "{\"name\": \"shop\"}\n"}
files: {package-lock.json: "{\"name\": \"ours\"}\n"}
model:
  fixes: [{when: Merge the base, keepboth: true}]
story: |
  maintainer moves-main package-lock.json '{"name": "theirs"}'
  buddhi review-pr --auto-merge
  question 'written by its own tool'
  ! branch package-lock.json theirs
