ci: []
story: |
  actions ends-job 'test (linux)' FAILURE $'FAILED test_cart.py::test_sum\n##[error]Process completed with exit code 1.\n'
  actions ends-job 'test (mac)' CANCELLED $'##[error]The operation was canceled.\n'
  actions ends-job 'test (windows)' CANCELLED $'##[error]The operation was canceled.\n'
  buddhi review-pr --auto-merge
  ! merged
  times reran 0
  prompted classify test_sum
  ! prompted any canceled
