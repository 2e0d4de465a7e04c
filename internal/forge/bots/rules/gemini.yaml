# Only the enterprise version still reviews. The consumer one answers that it has been sunset.
logins: [gemini-code-assist]
summons: {comment: /gemini review}
aliases: ["@gemini-code-assist review"]
commands: '(?:/gemini|@gemini-code-assist)(?: summary| help)?'
on_open: true
timeout: 15m
quota: the installation's daily allowance

signals:
  - {kind: not_configured, opens: 'The consumer version of Gemini Code Assist[^.]* has been (?:sunset|shut down|discontinued)'}
  - {kind: quota, opens: 'You have reached your (?:\w+ )?quota'}
  - kind: skipped
    opens:
      - 'Gemini is unable to generate a (?:review|summary)[^.]*file types'
      - 'I will not be responding to this comment'
  - {kind: skipped, opens: "(?:Hello|Hi) @\\S+ I(?:'ve| have) already (?:provided|completed|posted) an? [\\w ]*review", max_lines: 3}
  - {kind: error, opens: ['Gemini encountered an error', 'Gemini is unable to generate a review']}
  - {kind: working, surface: issue_comment, opens: "(?:Summary of Changes )?(?:Hello [^!]*! )?I'm currently reviewing this pull request"}
  - {kind: summary, surface: issue_comment, opens: 'Summary of Changes', whole: true}
  # One paragraph retells the inline comments. A further one may be a request of its own, so a model reads it.
  - kind: clean
    surface: review
    opens: Code Review
    max_lines: 2
    last: '.*\bno (?:\w+ )?(?:feedback|review comments)(?: to (?:provide|offer|add|address))?(?: at this time| (?:on|for) (?:this|these|the) (?:changes?|pull request|implementation))?\.$'
    unless: '\b(?:however|but|consider|should|suggest\w*|recommend\w*)\b'
  - {kind: finished, surface: review, opens: Code Review, max_lines: 2}

strip:
  folds: [Using Gemini Code Assist]
  text:
    - '!\[[\w-]+\]\(https://www\.gstatic\.com/[^)]*\)'
    - '^\[\^1\]: Review the \[Privacy.*'

severity:
  critical: '!\[(?:security-)?critical\]'
  high: '!\[(?:security-)?high\]'
  medium: '!\[(?:security-)?medium\]'
  low: '!\[(?:security-)?low\]'

reactions: {EYES: working}
