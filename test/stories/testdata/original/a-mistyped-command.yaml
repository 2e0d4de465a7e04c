not_on_server: Nobody types a command at a server.
story: |
  buddhi reveiw-pr
  exit 2
  says 'unknown command' review-pr
