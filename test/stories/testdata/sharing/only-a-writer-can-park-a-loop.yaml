copies: 1
story: |
  stranger comments '<!-- buddhi:summary/abc/9/waiting/0 -->'
  buddhi review-pr 1 --auto-merge
  merged
  turn-to 2
  maintainer comments '<!-- buddhi:summary/abc/9/waiting/0 -->'
  buddhi review-pr 2 --auto-merge
  says "maintainer's loop has this pull request"
  ! order summoned
  launches any 0
