# One is a comment, and one the body of an approval.
model:
  labels: [{when: why a list, title: "Why a list?", label: BUSINESS_QUESTION, asks: true}]
  looks: [{when: why a list, sees: all is well, in: cart.txt, label: BUSINESS_QUESTION, reply: "It keeps the order: see `cart.txt`, line 1. Ask @codex."}]
story: |
  maintainer comments 'Not blocking, I only want to understand: why a list here?'
  maintainer approves 'Fine by me, but why a list, I wonder'
  buddhi review-pr --auto-merge
  ! merged
  questions 2
  launches look 1
  posts 0 'It keeps the order'
  github loses AddComment 1
  buddhi answer 1 1
  posts 1 'maintainer' 'why a list' 'It keeps the order' 'Written by Buddhi'
  buddhi answer 2 '"2 reasons: order, and size."'
  posts 1 'maintainer' '2 reasons: order, and size.'
  posts 1 'It keeps the order'
  launches fix 0
  merged
