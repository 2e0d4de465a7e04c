# The loop resolved the thread itself, though it never heard so. That is nobody's word on the finding.
not_on_server: A server's answers are undone on its pages.
files: {keep.txt: "30 days\n"}
story: |
  buddhi review-pr
  maintainer replies 'long enough' 2
  before resolveReviewThread interrupt
  buddhi review-pr
  resolved 'long enough'
  buddhi undo 1
  buddhi review-pr --auto-merge
  exit 3
  ! merged
