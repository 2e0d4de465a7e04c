model:
  labels: [{when: why a list, title: "Why a list?", label: BUSINESS_QUESTION, asks: true}]
  looks: [{when: why a list, sees: all is well, in: cart.txt, label: BUSINESS_QUESTION, reply: "It keeps the order: see `cart.txt`, line 1. Ask @codex."}]
story: |
  maintainer remarks cart.txt 'Not blocking, I only want to understand: why a list here?'
  buddhi review-pr --auto-merge
  exit 3
  question 'maintainer asks' 'Send this reply' 'It keeps the order'
  launches look 1
  pings 1
  buddhi status 1
  says 'Send this reply' 'It keeps the order'
  # The draft is the user's alone until they send it.
  times replied 0
  ! summary 'It keeps the order'
  github loses addPullRequestReviewThreadReply 1
  buddhi answer 1 1
  thread 'why a list' 'It keeps the order: see `cart.txt`, line 1.' 'Written by Buddhi'
  times replied 1
  summary 'Why a list?' 'Answered by'
  ! resolved 'why a list'
  ! merged
  maintainer resolves 'why a list'
  buddhi review-pr --auto-merge
  merged
  launches fix 0
  buddhi rulings
  ! says 'Why a list'
