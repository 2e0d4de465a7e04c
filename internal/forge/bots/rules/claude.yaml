# Claude as a workflow in the repository (anthropics/claude-code-action).
logins: [claude]
summons: {comment: "@claude review"}
timeout: 20m
quiet: 90s
quota: the API key or subscription in the repository's secrets
# Each inline comment arrives as a review of its own.
piecemeal: true

signals:
  - {kind: error, from: github-actions, last: 'buddhi-review: sha=(?P<commit>[0-9a-f]{7,64})?'}
  - {kind: error, last: 'buddhi-review: sha=(?P<commit>[0-9a-f]{7,64})?\S* error\W*$'}
  # The workflow asks for one sentence above the count. A model reads any more, or one with a reservation.
  - kind: clean
    last: &none 'buddhi-review: sha=(?P<commit>[0-9a-f]{7,64}) findings=0\W*$'
    max_lines: 2
    unless: '\b(?:but|however|though|except|should|must|consider|before merg\w+)\b'
  - {kind: clean, last: *none}
  # A finding that could not be posted inline may be in the comment itself.
  - {kind: finished, last: 'buddhi-review: sha=(?P<commit>[0-9a-f]{7,64}) findings=(?P<count>0*[1-9]\d*)\W*$', prose: true}
  - kind: quota
    opens:
      - 'Code review skipped[^.]*(?:limit|credits)'
      - "Claude (?:AI )?usage limit reached|You've (?:hit|reached) your (?:\\w+ )?limit|Credit balance is too low"
  - {kind: error, opens: 'Claude encountered an error'}
  - {kind: working, opens: 'Claude (?:Code )?is working'}
  # While it works, the tracking comment is a checklist over a link to the job.
  - {kind: working, has: '^\[View job run\]\(', unless: '^\*\*Claude finished'}
  - kind: clean
    opens: '(?:Claude finished [^\[]*(?:\[View job\]\(\S*\) )?)?(?:(?:code |PR )?review(?: complete)?:? )*No issues found\.?(?: Checked for bugs and [\w. ]+ compliance\.)?$'

strip:
  text:
    - '^- \[[ x]\] .*'
    - '^(?:-{3} )?[|•] \[(?:Branch|Create (?:a )?PR)[^\]]*\]\(.*'
    - '\[Fix this →\]\(https://claude\.ai/\S*\)'
    - '^🤖 Generated with \[Claude Code\].*'

known:
  lines:
    - 'Claude finished [^\[]*(?:\[View job\]\(\S*\))?$|(?:code |PR )?review(?: complete)?\W*$'
    - 'No issues found\.?(?: Checked for bugs and [\w. ]+ compliance\.)?$'

severity:
  critical: '^\W*critical\b[^\w ]'
  high: ['^\W*high\b[^\w ]', '^\W*🔴']
  medium: '^\W*medium\b[^\w ]'
  low: ['^\W*(?:low|nit)\b[^\w ]', '^\W*(?:🟡|🟣)']

reactions: {EYES: working}

checks:
  names: [claude-review]
  apps: [github-actions]
  signals:
    - {kind: working, result: pending}
    - {kind: error, result: failed}
workflows: [Claude review, Claude Code Review, Claude Code]
