version: "2"
run:
  allow-parallel-runners: true
linters:
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - gocognit
    - misspell
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    exhaustive:
      default-signifies-exhaustive: true
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        kernel:
          list-mode: strict
          files: ["${base-path}/*.go", "!$test"]
          allow: [$gostd]
        pure:
          files: ["**/internal/review/*.go", "**/internal/loop/plan/*.go", "**/internal/forge/bots/*.go", "!$test"]
          deny:
            - { pkg: os, desc: decisions do no I/O }
            - { pkg: net/http, desc: decisions do no I/O }
            - { pkg: database/sql, desc: decisions do no I/O }
            - { pkg: github.com/buddhi/buddhi/internal/base/clock, desc: the time is passed in }
            - { pkg: github.com/buddhi/buddhi/internal/store, desc: imports point inward }
            - { pkg: github.com/buddhi/buddhi/internal/forge/github, desc: imports point inward }
        terminal:
          files: ["!**/internal/cli/**", "!**/cmd/**"]
          deny:
            - { pkg: github.com/spf13/cobra, desc: only commands parse flags }
            - { pkg: charm.land, desc: only commands draw }
        river:
          files: ["!**/internal/server/queue/**"]
          deny:
            - { pkg: github.com/riverqueue, desc: River stays behind internal/server/queue }
  exclusions:
    presets: [std-error-handling]
    rules:
      # GitHub's own names, such as ReviewRequest, in a package that is named for the loop.
      - { path: internal/review/snapshot.go, linters: [revive], text: stutters }
formatters:
  enable: [gofmt]
