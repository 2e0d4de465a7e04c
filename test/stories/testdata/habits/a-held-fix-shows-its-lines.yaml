# The verifier would pass the change, but a lowered bar is never its to clear.
base: {pyproject.toml: "[tool.coverage.report]\nfail_under = 90\n"}
files: {refund.txt: "days < 30\n"}
settings: "tests: off"
reviewers:
  copilot: {finds: [{line: "days < 30", says: The last day is refused.}]}
model:
  fixes: [{when: last day, edits: [{path: refund.txt, old: "< 30", new: "<= 30"}, {path: pyproject.toml, old: "90", new: "40"}]}]
story: |
  buddhi review-pr --auto-merge
  exit 3
  question 'needs your approval' 'lowers a threshold'
  thread 'last day' 'lowers a threshold' '-fail_under = 90' '+fail_under = 40' 'Approve exactly this diff'
  ! branch pyproject.toml 40
