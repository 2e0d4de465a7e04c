# No webhook tells of a push to the base branch, so the server has to try again by itself.
not_on_command_line: The command ends with the error, and the user runs it again.
story: |
  maintainer moves-main .buddhi.yaml 'max_rounds: many'
  after 1h maintainer moves-main .buddhi.yaml 'max_rounds: 3'
  serve 2h --auto-merge
  says 'the settings of its base, main' max_rounds
  merged
  pings 0
