# Settings that cannot be read are doubt: nothing merges under those of the old base.
stacked: true
reviewers:
  codex: {delay: 5m}
story: |
  maintainer moves-main .buddhi.yaml 'max_rounds: many'
  after 3m author retargets main
  buddhi review-pr 2 --auto-merge
  says 'the settings of its' 'base, main' max_rounds
  ! merged
