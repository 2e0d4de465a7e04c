logins: [greptile-apps]
summons: {comment: "@greptileai"}
aliases: ["@greptileai review", "@greptile", "@greptile review"]
on_open: true
timeout: 20m
quota: the organisation's Greptile credits
piecemeal: true
description: "<!-- greptile_comment -->"

commit:
  - 'Last reviewed commit:.*/commit/(?P<commit>[0-9a-f]{7,64})\b'
  - 'Last reviewed commit:\W*(?P<commit>[0-9a-f]{7,64})\b'

# Its summary has no rule: findings hide in it, even beside "safe to merge", so a model reads it.
signals:
  - {kind: too_large, opens: 'Too many files changed'}
  - {kind: quota, has: '<!-- greptile-credit-pause\b', max_lines: 3}
  - kind: quota
    opens: '(?:\S+ has|You have|You.ve|Your) [^.]*(?:reached[^.]* (?:credit|review|usage)s? limit|\d-credit limit|limit (?:is|has been) reached|trial has ended|run out of review credits)'
    max_lines: 2
  - {kind: error, opens: 'Greptile (?:encountered an error|failed)'}
  - {kind: skipped, has: '^<!-- greptile-status', max_lines: 2}
  - {kind: clean, surface: review, opens: '[1-9]\d* files?(?:\(s\))? reviewed, (?:no|0) comments?(?:\(s\))?$'}
  - {kind: finished, surface: review, opens: '\d+ files?(?:\(s\))? reviewed, (?P<count>\d+) comments?(?:\(s\))?$'}

sections:
  - title: '(?:Additional Comments?|Comments? Outside Diff) \((?P<count>\d+)\)'
    item:
      - '^\*\*`(?P<path>[^`]+?)(?::(?P<line>\d+)(?:-(?P<last>\d+))?)?`\*\*(?:,? lines? (?P<line>\d+)(?:-(?P<last>\d+))?.*)?$'
      - '^\d+\. `(?P<path>[^`]+)`, line (?P<line>\d+)(?:-(?P<last>\d+))?(?: \(\[link\]\(\S*\)\))?'

strip:
  folds: ['Prompt To Fix', 'Sequence Diagram', 'Flowchart']
  text:
    - '^\[Edit Code Review (?:Agent|Bot) Settings\].*'
    - "^Want your agent to iterate on Greptile's feedback.*"
    - "^Note: If this suggestion doesn't match your team's coding style.*"
    - '^(?:Reviews \(\d+\)\W+)?Last reviewed commit:.*'

severity:
  critical: 'alt="P0"'
  high: 'alt="P1"'
  medium: 'alt="P2"'
  low: 'alt="P3"'

reactions: {EYES: working, CONFUSED: error, THUMBS_UP: finished}

checks:
  names: [Greptile Review]
  apps: [greptile-apps]
  signals:
    - {kind: working, result: pending}
    - {kind: finished, says: 'files? reviewed'}
