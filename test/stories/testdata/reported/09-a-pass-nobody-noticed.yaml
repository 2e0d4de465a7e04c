# The bot's only sign-off is a thumbs-up. The same from someone else, or its "eyes", is no review.
reviewers:
  codex: {delay: 5m, then: thumbs up}
story: |
  after 1m maintainer reacts THUMBS_UP
  after 2m codex reacts EYES
  after 4m ! merged
  buddhi review-pr --auto-merge
  merged
  times summoned 1
