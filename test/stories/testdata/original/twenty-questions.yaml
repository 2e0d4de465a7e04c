# Those past the budget ping nobody. All twenty are in the inbox, and each blocks the merge.
files:
  keep.txt: "30 days\n30 days\n30 days\n30 days\n30 days\n30 days\n30 days\n30 days\n30 days\n30 days\n"
  hold.txt: "30 days\n30 days\n30 days\n30 days\n30 days\n30 days\n30 days\n30 days\n30 days\n30 days\n"
settings: "budget: 5\nhard_cap: on"
story: |
  buddhi review-pr --auto-merge
  exit 3
  questions 20
  ! pings 20
  for 19 buddhi answer {} 2
  ! merged
  buddhi answer 20 2
  merged
