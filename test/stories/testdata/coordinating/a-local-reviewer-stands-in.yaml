# With every bot out of quota the whole loop still runs. Merging on that alone is a separate opt-in.
files: {cart.txt: "_ = err\n"}
reviewers:
  codex: {then: quota}
settings: "local_reviewers: [{agent: claude, when: fallback}]"
model:
  remarks: [{when: _ = err, text: This error is dropped.}]
story: |
  buddhi review-pr --auto-merge
  exit 0
  branch cart.txt 'return err'
  summary 'reviewed by local-claude' 'codex: out of quota'
  thread 'This error is dropped' 'Fixed in'
  resolved 'This error is dropped'
  ! merged
  set BUDDHI_MERGE_ON_LOCAL_REVIEW on
  buddhi review-pr --auto-merge
  merged
