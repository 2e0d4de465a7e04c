logins: [coderabbitai]
summons: {comment: "@coderabbitai review"}
aliases: ["@coderabbitai full review"]
commands: '@coderabbitai (?:pause|resume|resolve|approve|summary|help|ignore|configuration|rate limit|generate (?:docstrings|unit tests|sequence diagram))'
on_open: true
on_push: true
timeout: 20m
quota: the pull request author's hourly allowance
piecemeal: true

commit: 'between [0-9a-f]{7,64} and (?P<commit>[0-9a-f]{7,64})\b'

signals:
  # It adds the same mark to a finding, when it edits that to say it was addressed.
  - {kind: summary, surface: review_comment, has: &reply '^<!-- This is an auto-generated reply by CodeRabbit', unless: '^<!-- fingerprinting:|^✅ (?:Addressed in commit|Confirmed as addressed|Resolved in)'}

  # The summary comment is edited in place, with the newest notice on top.
  - kind: too_large
    surface: issue_comment
    has: ['^<!-- This is an auto-generated comment: (?:rate limited|skip review) by', '^\W*(?:Too many files|More than \d+% of the files skipped due to max files limit)']
  - {kind: quota, surface: issue_comment, has: '^<!-- This is an auto-generated comment: rate limited by'}
  - {kind: working, surface: issue_comment, has: '^<!-- This is an auto-generated comment: review in progress by'}
  - {kind: error, surface: issue_comment, has: '^<!-- This is an auto-generated comment: failure by'}
  - {kind: skipped, surface: issue_comment, has: '^<!-- This is an auto-generated comment: (?:skip review|review paused) by'}
  - {kind: too_large, opens: 'Review skipped Too many files'}
  - {kind: quota, opens: '(?:Actions? not completed )?(?:Review rate limited|Rate limit exceeded|Review limit reached)'}
  - {kind: error, opens: ['Review failed', 'Oops, something went wrong']}
  - {kind: skipped, opens: ['Review skipped', 'Reviews paused']}
  - {kind: working, opens: 'Currently processing new changes'}
  - {kind: clean, surface: issue_comment, has: '^No actionable comments were generated', lingers: true}
  - {kind: summary, surface: issue_comment, has: '^<!-- (?:This is an auto-generated comment: summarize by|walkthrough_start)'}

  # Answers to commands. A longer one is conversation, which may hold findings.
  - {kind: quota, surface: issue_comment, has: [*reply, '^Review rate limited|^You.re currently rate limited'], max_lines: 5}
  - {kind: working, surface: issue_comment, has: '^(?:Full )?review triggered\b', max_lines: 4}
  - {kind: summary, surface: issue_comment, has: '^<summary>\W*Actions? (?:performed|not completed)', max_lines: 4}
  - kind: summary
    surface: issue_comment
    opens: "\\S+ (?:(?:noted|thanks|thank you|understood|acknowledged|got it|sounds good|you're welcome)\\W*)+$"

  - {kind: clean, surface: review, opens: 'Actionable comments posted: 0\b'}
  - {kind: finished, surface: review, opens: 'Actionable comments posted: (?P<count>\d+)'}
  - {kind: summary, surface: review, opens: 'Review continued from previous batch\W*$'}

sections:
  - title: 'Nitpick comments?(?: \(|: )(?P<count>\d+)'
    severity: low
    file: &file '^<summary>(?P<path>[^<]+?)(?:-\d+-\d+)?(?: \(\d+\)|: \d+)</summary>'
    item: &item
      - '^(?:Line range hint )?`(?P<line>\d+)(?:-(?P<last>\d+))?`:\s*'
      - '^`(?P<path>[^`:\s]+):(?P<line>\d+)(?:-(?P<last>\d+))?`$'
  - title: '(?:Outside diff range(?: and nitpick)? comments?|(?:Duplicate|Critical|Major|Minor|Other) comments?|Comments failed to post)(?: \(|: )(?P<count>\d+)'
    file: *file
    item: *item

strip:
  folds:
    - '(?:Recent )?review (?:details|info)|Run configuration|Commits$|Files (?:selected|ignored|skipped|with no)'
    - 'Additional (?:comments|context)|Context from checks|Tools$|Analysis chain|Learnings (?:used|added)'
    - '(?:Prompt for|Fix all issues with) .*AI agents|Prompt to fix|Autofix|Walkthrough$|Finishing touches|Share$|Tips$'
    - 'Passed checks|Full details:|How (?:to resolve this issue|do rate limits work)'
  regions: ['walkthrough|(?:usage_)?tips|finishing_touch_checkbox|review_stack_entry|change_assessment|autopilot|announcements|internal state']
  text:
    - '^✅ (?:Addressed in commits?|Confirmed as addressed|Resolved in) .*'
    - '^> (?:‼️ \*\*IMPORTANT|Carefully review the code before committing|Committable suggestion skipped|Note: CodeRabbit is an incremental).*'
    - '^Some comments are outside the diff.*'
    - '^(?:Inline review comments failed to post|Due to the large number of review comments).*'

# A model reads any higher risk, each retained concern and each pre-merge error.
known:
  parts:
    - 'Merge Risk:\W*_?\W*Minimal'
    - '(?:Security )?architecture risk:\W*_?\W*(?:Minimal|Low)'
  unless: '\b(?:before merg\w+|however|must be|should be (?:fixed|corrected|addressed))\b'
  lines:
    - 'No actionable comments were generated[\w ]*\W*$|Reviewing files that changed '
    - '(?:Security Architecture Review|Architecture Summary|(?:Retained|Architecture) concerns|No architecture-level concerns identified)\W*$'
    - 'Pre-merge checks(?: and finishing touches|[^a-z]*)$|Failed checks\W+(?:\d+ (?:warnings?|inconclusive)\W*)+$'
    - 'Check name\s*\||[^|]*\|\W*(?:Passed|Warning|Inconclusive)\b'

severity:
  critical: '(?:_\W*|\*\*\W*|</picture> )Critical(?:_|\*\*)'
  high: '(?:_\W*|\*\*\W*|</picture> )Major(?:_|\*\*)'
  medium: '(?:_\W*|\*\*\W*|</picture> )Minor(?:_|\*\*)'
  low: '(?:_\W*|\*\*\W*|</picture> )Trivial(?:_|\*\*)'

reactions: {EYES: working}

checks:
  names: [CodeRabbit]
  apps: [coderabbitai]
  signals:
    - {kind: quota, says: 'rate.?limit|limit reached'}
    - {kind: too_large, says: 'too many files'}
    - {kind: skipped, says: 'skipped|paused'}
    - {kind: working, result: pending}
    - {kind: error, result: failed}
    - {kind: finished, says: 'Review completed'}
