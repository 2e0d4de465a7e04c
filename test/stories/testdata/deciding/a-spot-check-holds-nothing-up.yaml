# A bolder loop checks one verdict in four from the start, so some of these sixty are drawn. The checks outlast the merge.
files: {cart.txt: "x0\nx1\nx2\nx3\nx4\nx5\nx6\nx7\nx8\nx9\nx10\nx11\nx12\nx13\nx14\nx15\nx16\nx17\nx18\nx19\nx20\nx21\nx22\nx23\nx24\nx25\nx26\nx27\nx28\nx29\nx30\nx31\nx32\nx33\nx34\nx35\nx36\nx37\nx38\nx39\nx40\nx41\nx42\nx43\nx44\nx45\nx46\nx47\nx48\nx49\nx50\nx51\nx52\nx53\nx54\nx55\nx56\nx57\nx58\nx59\n"}
settings: "autonomy: bolder"
reviewers:
  copilot:
    finds: [{line: x, says: Never used.}]
model:
  labels: [{when: never used, label: INVALID, severity: medium}]
story: |
  buddhi review-pr --auto-merge
  merged
  question 'Spot check: Never used' 'is not waiting for you'
  ! pings 0
  ! thread 'Never used' 'needs a person'
