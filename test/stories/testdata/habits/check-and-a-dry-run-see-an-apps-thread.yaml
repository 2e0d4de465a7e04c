not_on_server: A server has no dry run.
story: |
  buddhi review-pr
  buddhi check
  exit 0
  'scanner[bot]' remarks cart.txt 'The sum can wrap around.'
  buddhi check
  exit 4
  says '1 finding not settled'
  buddhi review-pr --dry-run
  says 'The sum can wrap around'
