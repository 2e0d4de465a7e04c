# A pull request that has ended needs no settings. It must not be tried again for ever, with its question left in the inbox.
not_on_command_line: The command ends with the error in the settings, and tries nothing again.
files: {keep.txt: "30 days\n"}
story: |
  buddhi review-pr
  questions 1
  maintainer moves-main .buddhi.yaml 'max_rounds: many'
  maintainer merges
  serve 1h
  exit 0
  questions 0
