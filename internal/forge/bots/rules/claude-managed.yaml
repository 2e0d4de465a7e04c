# Anthropic's hosted Code Review. It shares its login and its summons with the workflow.
logins: [claude]
summons: {comment: "@claude review"}
aliases: ["@claude review once", "@claude review always"]
timeout: 1h
quiet: 2m
quota: the organisation's overage credits
piecemeal: true

signals:
  - {kind: quota, opens: 'Code review skipped[^.]*(?:limit|credits)'}
  - {kind: too_large, opens: 'Code review skipped[^.]*too (?:large|many)'}
  - {kind: skipped, opens: 'Code review skipped'}
  - {kind: error, opens: 'Code review (?:failed|encountered an error|timed out)'}
  - {kind: summary, opens: '(?:Claude Code Review )?This repository is configured for manual code reviews', whole: true}
  - {kind: clean, opens: '(?:(?:Claude )?Code review:? )?(?:No issues found|found no issues)\.?$'}

strip:
  folds: [Extended reasoning]

severity:
  high: '^\W*🔴'
  low: '^\W*(?:🟡|🟣)'

reactions: {EYES: working}

checks:
  names: [Claude Code Review]
  apps: [claude]
  signals:
    - {kind: working, result: pending}
    - {kind: quota, says: '^[^\n]*(?:spend|usage) (?:limit|cap)'}
    - {kind: error, says: '^[^\n]*(?:encountered an error|timed out|failed)'}
    - {kind: skipped, says: '^[^\n]*skipped'}
    - {kind: clean, says: '^(?:Code review:? )?(?:No (?:issues|findings|bugs)(?: found)?|found (?:no|0) (?:issues|bugs))\W*(?:\n|$)'}
    - {kind: clean, says: 'bughunter-severity: \{(?:\s*"\w+":\s*0,?)+\s*\}\s*(?:-->)?$'}
    - {kind: summary, says: '^[^\n]*(?:cancel|superseded)'}
    - {kind: finished, result: neutral}
    - {kind: finished, result: passed}
