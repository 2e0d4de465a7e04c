logins: [cursor]
summons: {comment: bugbot run}
aliases: [cursor review, "@cursor review"]
commands: '(?:bugbot run|@?cursor review) verbose=true'
on_open: true
on_push: true
timeout: 15m
quota: the Cursor usage of the author or the team

commit: 'Cursor Bugbot\S* for commit (?P<commit>[0-9a-f]{7,64})\b'

signals:
  - {kind: too_large, has: '^<!-- BUGBOT_TOO_LARGE_TO_REVIEW'}
  - {kind: quota, opens: ["Bugbot couldn't run[^.]*limit", 'You have run out of free Bugbot', 'Bugbot (?:is paused|usage limit)']}
  - {kind: not_configured, opens: ['Skipping Bugbot', 'Bugbot is (?:not enabled|disabled)']}
  - {kind: error, opens: "Bugbot (?:couldn't run|failed|encountered an error)"}
  # It reports on findings that have threads of their own.
  - {kind: summary, has: '^<!-- BUGBOT_AUTOFIX_COMMENT', whole: true}
  - kind: finished
    opens: '(?:Cursor )?Bugbot (?:has )?reviewed your changes[^.!]* found (?P<count>[1-9]\d*) '
  - kind: clean
    opens: '(?:Cursor )?Bugbot (?:has )?reviewed your changes[^.!]* found no (?:new )?(?:bugs|issues)\W*$'

sections:
  - title: 'Bug: '
    location:
      - '<code>(?P<path>[^<#]+)#L(?P<line>\d+)(?:-L(?P<last>\d+))?'
      - '^- \[`(?P<path>[^`#]+)#L(?P<line>\d+)(?:-L(?P<last>\d+))?'

strip:
  text:
    - '^\W*Fix (?:all )?in (?:Cursor|Web)\b.*'
    - '^[\W_]*Was this report helpful\?.*'
    - '^(?:Reviewed|Written) by \[Cursor Bugbot\].*'
    - '^[\W_]*(?:Bugbot Autofix is|Bugbot free trial|Comment `?(?:@?cursor review|bugbot run)).*'
    - '^Learn more in the \[Cursor dashboard\].*'

severity:
  critical: '\*\*Critical Severity\*\*'
  high: '\*\*High Severity\*\*'
  medium: '\*\*Medium Severity\*\*'
  low: '\*\*Low Severity\*\*'

reactions: {EYES: working}

checks:
  names: [Cursor Bugbot]
  apps: [cursor]
  signals:
    - {kind: working, result: pending}
    - {kind: finished, says: 'found (?P<count>[1-9]\d*) (?:potential |new )*(?:issue|bug)'}
    - {kind: quota, says: '(?:usage|spend|rate) limit'}
    - {kind: clean, result: passed, says: 'no (?:new )?(?:issues|bugs)'}
    - {kind: too_large, says: 'too large'}
    - {kind: skipped, says: 'skipp(?:ed|ing)|disabled|cancel'}
    - {kind: error, says: "couldn't run|error|failed"}
    - {kind: clean, result: passed}
    # Neutral with nothing new means that earlier findings are still open.
    - {kind: clean, result: neutral, says: 'no new (?:issues|bugs)'}
    - {kind: finished, result: neutral}
    - {kind: error, result: failed}
