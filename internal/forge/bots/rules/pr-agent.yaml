# PR-Agent (The-PR-Agent/pr-agent) posts from whichever account its token is for. For another account, set `users`.
logins: [qodo-merge, qodo-merge-pro, codiumai-pr-agent, codiumai-pr-agent-pro]
writers: [pr-agent, pr-agent-bot, pr_agent, pragent]
shared: [github-actions]
summons: {comment: /review}
commands: ['/(?:review|improve|describe)(?: -\S+)*']
on_open: true
timeout: 10m
quota: the model key that its host was given

# The review is one comment, edited in place. Only an update names its commit.
commit: '^#### \(Review updated until commit \S+/commit/(?P<commit>[0-9a-f]{7,64})\)$'
edit_note: '**[Persistent review]('

signals:
  - {kind: working, opens: 'Preparing review\.\.\.$'}
  # It says "No major issues detected" even of a change that it read only in part.
  - {kind: too_large, opens: 'PR Reviewer Guide', has: '\*\*Review coverage:\*\*'}
  # Clean is the whole comment, since a security concern or an unmet ticket stands beside the same words.
  - kind: clean
    opens: 'PR Reviewer Guide 🔍 (?:Review updated until commit \S+ )?(?:No security concerns identified )?No major issues detected$'
  - {kind: summary, opens: 'PR Code Suggestions ✨ No (?:code )?suggestions found[\w ]*\.$'}
  - {kind: finished, opens: ['PR Reviewer Guide', 'PR Code Suggestions'], prose: true}
  # These speak of its other tools, or of only the newest commits.
  - kind: summary
    whole: true
    opens:
      - '(?:Persistent \w+|PR Description)\]\(\S+\) updated to latest commit'
      - 'Preparing (?:suggestions|PR description)|Generating PR code suggestions|Failed to generate code suggestions'
      - 'Incremental (?:PR Reviewer Guide|Review Skipped)'

sections:
  - item:
      - '^(?:<summary>)?<a href=''\S*?/(?P<path>src/branch/[^''#]+)(?:#L(?P<line>\d+)(?:-L(?P<last>\d+))?[^'']*)?''><strong>'
      - '^(?:<summary>)?<a href=''[^'']*''><strong>'
      - '^<tr><td>🔒&nbsp;<strong>Security concerns</strong>'

strip:
  folds: ['Tool usage guide', 'Relevant configurations']
  text:
    - '^Here are some key observations to aid the review process:$'
    - '^<tr><td>\S+&nbsp;(?:(?:Estimated effort to review|Score): \d+[ 🔵⚪]*|No relevant tests|PR contains tests|No TODO sections)</td></tr>$'
    - '^<tr><td>\S+&nbsp;Recommended focus areas for review$'
    - '^<tr><td>[^<&]*&nbsp;'
    - '</td></tr>$'
    - '^</?table>$'
