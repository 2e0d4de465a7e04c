# An agent that does not know the job costs only the look: the question is asked as the classifier wrote it.
files: {keep.txt: "30 days\n"}
model:
  faults: [{role: look, kind: logged_out}]
story: |
  buddhi review-pr --auto-merge
  says 'could not look'
  question 'Keep them for 90 days'
  buddhi answer 1 1
  merged
