# The limit keeps a comment from being read. An unrelated push changes nothing about that question.
files: {sum.txt: "total := 0\n"}
story: |
  buddhi review-pr --max-cost 0.25
  maintainer comments 'Check the input.'
  buddhi review-pr --max-cost 0.25
  question 'The limit on cost'
  author pushes other.txt 'more work'
  buddhi review-pr --max-cost 0.25
  pings 1
