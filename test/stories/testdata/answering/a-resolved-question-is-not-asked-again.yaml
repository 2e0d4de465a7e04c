# Resolving the thread was the answer. The bot repeats itself on the next head.
files: {keep.txt: "30 days\n"}
reviewers:
  copilot: {repeats: true}
story: |
  buddhi review-pr
  maintainer resolves 'long enough'
  buddhi review-pr
  exit 0
  author pushes other.txt 'more work'
  buddhi review-pr
  pings 1
