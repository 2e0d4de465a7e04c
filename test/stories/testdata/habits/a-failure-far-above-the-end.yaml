ci:
  - name: test
    failson: well
    log: |
      --- FAIL: TestSum (0.00s)
          sum_test.go:9: got 3, want 4
      {pad 900 --- PASS: TestAnother/one_of_many (0.00s)}
      FAIL
story: |
  buddhi review-pr --auto-merge
  prompted classify TestSum 'got 3, want 4'
