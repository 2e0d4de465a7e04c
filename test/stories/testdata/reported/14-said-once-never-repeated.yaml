# The bot's next review is clean, with those lines unchanged. Its earlier finding is still open.
files: {cart.txt: "_ = err\n", keep.txt: "30 days\n"}
reviewers:
  copilot: {script: [folded]}
story: |
  buddhi review-pr --auto-merge
  says 'copilot found nothing'
  exit 3
  question 'How long are carts kept?'
  ! merged
