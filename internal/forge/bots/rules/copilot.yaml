# REST names the author of its inline comments "Copilot".
logins: [copilot-pull-request-reviewer, Copilot]
summons: {request: "copilot-pull-request-reviewer[bot]"}
commands: '@copilot (?:please )?review'
timeout: 10m
quota: the monthly allowance of whoever requests the review

signals:
  - kind: quota
    opens: "Copilot (?:was unable|wasn't able|is unable) to review[^.]*(?:quota|usage limit|rate limit|budget|premium requests)"
  - kind: too_large
    opens: "Copilot (?:was unable|wasn't able|is unable) to review[^.]*(?:exceeds the maximum|too large|too many)"
  - kind: skipped
    opens: ["Copilot (?:was unable|wasn't able) to review any files", '(?:Pull request overview )?Copilot reviewed 0 out of']
  - kind: error
    opens: ['Copilot encountered an error', "Copilot (?:was unable|wasn't able|is unable) to review"]
  # The reviewer writes no top-level comments. The coding agent, which shares a login, does.
  - {kind: summary, surface: issue_comment}

  - kind: finished
    has: '^Copilot reviewed \d+ out of \d+ changed files? .*generated (?P<count>[1-9]\d*) (?:new )?comments?'
  - kind: finished
    has: '^(?:- )?\*\*Comments generated:\*\* (?P<count>[1-9]\d*)'
  # The open list includes threads of earlier reviews.
  - kind: finished
    has: '^\*\*Findings:\*\* [1-9]|^(?:<summary>)?(?:<strong>|\*\*)(?:Open \([1-9]|[1-9]\d* open )'
    each: '#discussion_r\d+\) · New$'
  # With no finding beside it, the sentence below such a heading is the concern.
  - {kind: finished, has: '^#+ \W*(?:Changes recommended|Needs a closer look)', prose: true}
  # A title, the verdict and one sentence; or an overview that ends with the verdict or the table of files.
  - {kind: clean, has: &approves '^#+ \W*(?:Approval recommended|Approved)\W*$', max_lines: 3, unless: '\b(?:however|before merg\w+)\b'}
  - kind: clean
    has: &none '^Copilot reviewed [1-9]\d* out of \d+ changed files? .*generated (?:no|0) (?:new )?comments\.?$'
    last: ['Copilot reviewed \d', '.*\|$']
  # Whatever else stands beside such a verdict is for a model to read.
  - {kind: finished, has: *approves, prose: true}
  - {kind: finished, has: *none, prose: true}
  - kind: finished
    opens: ['Pull request overview', 'Copilot review overview']

sections:
  - title:
      - '(?:Comments? suppressed due to low confidence|Suppressed comments?|Previously missed) \((?P<count>\d+)\)'
      - '(?P<count>\d+) (?:previously missed|suppressed)'
    item:
      - '^\*\*(?P<path>[^*]+):(?P<line>\d+)(?:-(?P<last>\d+))?\*\*$'
      - '^<summary><(?:picture|img)'
    location: '^`(?P<path>[^`]+?)(?::(?P<line>\d+)(?:-(?P<last>\d+))?)?`$'

strip:
  folds:
    - Show a summary per file|File summaries|Files not reviewed|What changed in this PR
    - 'Open \(|\d+ open |(?:\d+ )?resolved'
  text:
    - '^(?:- )?\W*\*\*(?:Files reviewed|Comments generated|Review effort(?: level)?):\*\*.*'
    - '^\*\*Findings:\*\* None$|^Review details$'
    - '^\*\*Previously missed \(\d+\)\*\*.*'
    - '^💡 .*(?:custom instructions|Learn how to get started|Learn more).*'
    - '^(?:\*\*Tip:\*\* Customize your code reviews|Give feedback about Copilot|You can also share your feedback on Copilot).*'

known:
  parts: ['(?:Pull request|Copilot review) overview$|(?:Key )?changes:?$']
  unless: '\b(?:before merg\w+|however)\b'
  lines: ['(?:Reviewed changes|Approval recommended|Changes recommended)$|Copilot reviewed \d+ out of|.*\|$']

severity:
  critical: 'alt="Critical severity"'
  high: 'alt="High severity"'
  medium: 'alt="Medium severity"'
  low: ['alt="Low severity"', '^(?:\* )?\[nitpick\]']

checks:
  names: [copilot-pull-request-reviewer]
  signals:
    - {kind: working, result: pending}
    - {kind: quota, result: failed, says: 'quota|usage limit'}
workflows: [Copilot code review, Running Copilot Code Review]
