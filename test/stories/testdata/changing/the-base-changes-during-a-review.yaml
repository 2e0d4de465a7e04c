# The review under way is of the old base. The merge waits for the one that was asked for afterwards.
stacked: true
reviewers:
  codex: {delay: 5m}
story: |
  after 3m author retargets main
  buddhi review-pr 2 --auto-merge
  merged
  order 'review finished' 'review finished' merged
