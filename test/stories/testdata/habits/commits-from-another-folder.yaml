# A later run from outside the checkout still goes by that checkout's settings.
not_on_server: a server has no checkout
story: |
  git config format.signOff true
  buddhi review-pr
  maintainer pushes cart.txt '_ = err'
  buddhi review-pr acme/shop#1 --cwd /
  head-message 'Signed-off-by:'
