not_on_server: A server deletes no branch.
stacked: true
story: |
  author retargets change-1
  buddhi review-pr 1 --auto-merge
  branch-exists change-1
  buddhi review-pr 2 --auto-merge
  merged
  ! branch-exists change-1
  ! branch-exists change-2
