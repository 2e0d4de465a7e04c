# Renewing it costs an edit every two hours, and is no reason to wait longer.
not_on_server: the story runs two command lines
rules: {approvals: 1}
settings: "answer_timeout: 9h"
tick: 5m
story: |
  buddhi review-pr --auto-merge
  exit 4
  times edited 6
