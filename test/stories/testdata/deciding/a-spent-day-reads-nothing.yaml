# The first pull request uses the day up. The second one's finding is read tomorrow, and is not merged over meanwhile.
files: {cart.txt: "_ = err\n"}
copies: 1
settings: "daily_cost: 0.5\ntimezone: UTC\n"
tick: 30m
not_on_server: a server works on both at once
story: |
  buddhi review-pr 1
  turn-to 2
  after 6h launches classify 1
  after 6h interrupt
  buddhi review-pr 2 --auto-merge
  ! merged
  buddhi digest
  says 'Waiting for the model budget: 1' 'reading 1 finding postponed: 100%'
  pass 24h
  buddhi review-pr 2 --auto-merge
  main cart.txt 'return err'
  pings 0
