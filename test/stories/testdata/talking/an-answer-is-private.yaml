# The answer is an order to Buddhi. The reviewer gets a reply, and a later pull request only the decision.
files: {keep.txt: "30 days\n"}
copies: 1
model:
  fixes: [{instruction: pedant, result: left, summary: "The contract allows a month at most."}]
story: |
  buddhi review-pr 1
  buddhi answer 1 'Keep it. Tell that pedant that the contract says a month.'
  thread 'long enough' 'Not changed.' 'The contract allows a month at most.'
  ! thread 'long enough' 'pedant'
  ! summary 'pedant'
  turn-to 2
  buddhi review-pr 2
  exit 0
  prompted fix 'pass on no message'
  thread 'long enough' 'answered earlier' '#1'
  ! thread 'long enough' 'contract'
  ! summary 'contract'
