# Only the linter's settings on the base tell of the convention.
base: {commitlint.config.js: "module.exports = {extends: ['@commitlint/config-conventional']}\n"}
files: {cart.txt: "_ = err\n"}
story: |
  buddhi review-pr
  head-message 'fix: address review'
