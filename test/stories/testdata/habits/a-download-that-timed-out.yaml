ci:
  - name: test
    failson: well
    log: |
      ##[error]Failed to download archive 'https://files.example/setup.tar.gz' after 3 attempts.
story: |
  buddhi review-pr --auto-merge
  times reran 1
