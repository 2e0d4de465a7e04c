# Its process has gone, so the command ends the claim. The answer starts it again, and it claims anew.
not_on_server: the story is about a process that has exited
files: {keep.txt: "30 days\n"}
story: |
  buddhi review-pr --auto-merge
  exit 3
  github fails EditComment 1
  buddhi stop 1
  says 'may still stand back'
  buddhi stop --all
  says 'may now take over'
  buddhi stop 1
  ! says 'take over'
  as maintainer buddhi review-pr 1 --dry-run
  ! says 'stand back'
  buddhi review-pr --auto-merge
  as maintainer buddhi review-pr 1 --dry-run
  says 'stand back'
  buddhi answer 1 1
  merged
