# One push leaves the matter open, and the next settles it. The question closes unanswered, and the reviewer was right.
files: {keep.txt: "30 days\n"}
model:
  looks: [{when: long enough, sees: 90 days, label: OUTDATED, reason: Carts now last 90 days.}]
story: |
  buddhi review-pr --auto-merge
  author pushes other.txt 'more work'
  buddhi review-pr --auto-merge
  questions 1
  author pushes keep.txt '90 days'
  buddhi review-pr --auto-merge
  questions 0
  pings 1
  launches fix 0
  thread 'long enough' 'A later push has settled it. Carts now last 90 days.'
  merged
  buddhi stats --json
  says '"judged":1' '"valid":1'
