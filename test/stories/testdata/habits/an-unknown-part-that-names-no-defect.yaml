reviewers:
  coderabbit: {}
story: |
  coderabbit comments $'<!-- This is an auto-generated comment: summarize by coderabbit.ai -->\n## New this month\n\nTry our editor plugin.'
  buddhi review-pr --auto-merge
  prompted classify 'editor plugin'
  merged
  pings 0
