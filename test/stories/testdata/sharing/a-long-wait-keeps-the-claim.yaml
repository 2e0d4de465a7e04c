# Renewing it costs an edit every two hours, and is no reason to wait longer.
not_on_server: a server does not exit, and so makes no last edit
rules: {approvals: 1}
settings: "answer_timeout: 9h"
tick: 5m
story: |
  buddhi review-pr --auto-merge
  exit 4
  times edited 6
