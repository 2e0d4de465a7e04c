# A bare thumbs-up names no commit. One that answers the summons for A does not pass B.
reviewers:
  codex: {delay: 3m, script: [thumbs up, silent]}
story: |
  after 1m maintainer pushes more.txt 'not seen by anyone'
  buddhi review-pr --auto-merge
  times 'review finished' 1
  exit 4
  ! merged
