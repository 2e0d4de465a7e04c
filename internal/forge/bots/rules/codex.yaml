logins: [chatgpt-codex-connector]
summons: {comment: "@codex review"}
commands: '@codex security review'
timeout: 25m
quota: the ChatGPT plan of whoever summons it

state: {after: "codex-review-state:v1", pass: code_review}
commit: '^\W*Reviewed commit\W+(?P<commit>[0-9a-f]{7,64})\b'

signals:
  - kind: quota
    opens: ['You have reached your Codex (?:usage|rate) limits?', 'Codex usage limits? [^.]*been reached']
  - {kind: not_configured, opens: ['To use Codex here', 'This workspace is deactivated']}
  - {kind: error, opens: ['Codex Review: Something went wrong', "Codex couldn't complete this request"]}
  # A short flourish follows, which differs each time.
  - {kind: clean, opens: "Codex Review: Didn't find any major issues[^`]{0,60}$", unless: 'major issues.*\b(?:but|however|except|though)\b', max_lines: 1}
  # Before it had a state, the summary comment had only its table.
  - kind: working
    has: [&summary '^<!-- codex-pull-request-review-summary', '^\|.*\*\*(?:Running|Queued)\*\*(?:.*`(?P<commit>[0-9a-f]{7,64})`)?']
    holds: true
  - {kind: error, has: [*summary, '^\|[^|]*Code Review.*\*\*Failed\*\*(?:.*`(?P<commit>[0-9a-f]{7,64})`)?']}
  - {kind: finished, has: [*summary, '^\|[^|]*Code Review.*\*\*Completed\*\*.*`(?P<commit>[0-9a-f]{7,64})`']}
  - {kind: summary, has: *summary}
  - {kind: finished, opens: 'Codex Review Here are some automated review suggestions', max_lines: 2, at_least: 1}
  - {kind: finished, surface: review, opens: 'Codex Review$'}
  # The report of a coding task.
  - {kind: summary, surface: issue_comment, opens: 'Summary\b', has: '^\[View task →\]', whole: true}
  # The security pass is no verdict of the code review.
  - {kind: summary, opens: 'Codex Security Review Security review completed\. No security issues were found[\w ]*\.'}

sections:
  - item: '^https://\S+?/blob/[0-9a-f]{7,64}/(?P<path>[^#?\s]+)(?:\?\S*?)?#L(?P<line>\d+)(?:-L(?P<last>\d+))?\S*$'

strip:
  folds: [About Codex]
  text:
    - '!\[P\d Badge\]\([^)]*\)\s*'
    - '^Useful\? React with.*'
    - '^\W*Reviewed commit\W+[0-9a-f]{7,64}\W*$'

known:
  lines:
    - 'Codex Review Summary$|This comment shows the latest Codex review activity'
    - 'Review \| Status \||(?:Code|Security) Review \|'
    - 'View security finding report\]|Only the user who started this review can view'

severity:
  critical: '!\[P0 Badge\]'
  high: '!\[P1 Badge\]'
  medium: '!\[P2 Badge\]'
  low: '!\[P[3-9] Badge\]'

reactions: {EYES: working, THUMBS_UP: clean}
