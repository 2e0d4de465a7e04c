ci:
  - name: test
    failson: well
    log: |
      FAILED test_cart.py::test_sum - assert 3 == 4
      ##[error]Process completed with exit code 1.
      ##[group]Run print the database's log
      {pad 700 db | LOG: a checkpoint has been written}
      ##[error]There is no report to upload
story: |
  buddhi review-pr --auto-merge
  prompted classify test_sum 'no report'
