model:
  labels: [{when: why a list, title: "Why a list?", label: BUSINESS_QUESTION, asks: true}]
  looks: [{when: why a list, sees: all is well, in: cart.txt, label: BUSINESS_QUESTION, reply: "It keeps the order: see `cart.txt`, line 1. Ask @codex."}]
  fixes: [{instruction: yet again, result: left, summary: "A set would lose the order of the items."}]
story: |
  maintainer remarks cart.txt 'Not blocking, I only want to understand: why a list here?'
  buddhi review-pr
  buddhi answer 1 'Tell them yet again that a set loses the order'
  prompted fix 'This reply was drafted' 'It keeps the order' 'yet again'
  thread 'why a list' 'A set would lose the order of the items.'
  ! thread 'why a list' 'Not changed'
  ! order 'yet again'
  ! summary 'yet again'
