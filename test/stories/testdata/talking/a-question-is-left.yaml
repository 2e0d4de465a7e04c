model:
  labels: [{when: why a list, title: "Why a list?", label: BUSINESS_QUESTION, asks: true}]
  looks: [{when: why a list, sees: all is well, in: cart.txt, label: BUSINESS_QUESTION, reply: "It keeps the order: see `cart.txt`, line 1. Ask @codex."}]
story: |
  maintainer comments 'Not blocking, I only want to understand: why a list here?'
  buddhi review-pr --auto-merge
  buddhi answer 1 'Send nothing'
  posts 0 'why a list here'
  summary 'Why a list?' 'sent no reply'
  merged
