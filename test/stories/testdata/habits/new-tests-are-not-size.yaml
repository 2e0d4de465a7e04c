# A small fix brings more lines of tests than tripwire_lines allows for code. Not even the verifier is needed.
files: {refund.txt: "days < 30\n"}
settings: "tests: off\ntripwire_lines: 4"
reviewers:
  copilot: {finds: [{line: "days < 30", says: The last day is refused. Cover it with tests.}]}
model:
  fixes:
    - when: last day
      edits:
        - {path: refund.txt, old: "< 30", new: "<= 30"}
        - path: tests/test_window.py
          new: |
            def test_day_0():
                assert allowed(0) == True
            def test_day_29():
                assert allowed(29) == True
            def test_day_30():
                assert allowed(30) == True
            def test_day_31():
                assert allowed(31) == False
story: |
  buddhi review-pr --auto-merge
  questions 0
  launches verify 0
  merged
