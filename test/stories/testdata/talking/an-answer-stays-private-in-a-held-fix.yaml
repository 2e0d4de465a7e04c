# The thread is shown the held diff. Why it is held may quote the instruction, so only the user reads that.
base: {keep_test.go: "func TestKeep(t *testing.T) {\n\tassert.Equal(t, 30, days)\n}\n"}
files: {keep.txt: "30 days\n"}
model:
  fixes: [{instruction: pedant, edits: [{path: keep.txt, old: 30 days, new: 60 days}, {path: keep_test.go, old: "30", new: "60"}]}]
  vetoes: [{reason: "The test was bent to quiet that pedant."}]
story: |
  buddhi review-pr --auto-merge
  buddhi answer 1 'Make it 60 to quiet that pedant.'
  question 'needs your approval' 'pedant'
  thread 'long enough' 'needs your approval' '+60 days'
  ! thread 'long enough' 'pedant'
