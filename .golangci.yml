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
        # Plumbing knows nothing of the product.
        base:
          list-mode: lax
          files: ["**/internal/base/**", "!$test"]
          allow:
            - github.com/buddhi/buddhi/internal/base
          deny:
            - { pkg: github.com/buddhi/buddhi/internal/, desc: imports point inward }
        # Decisions take their inputs, and the time, as arguments.
        pure:
          list-mode: lax
          files: ["**/internal/review/**", "**/internal/loop/plan/**", "**/internal/loop/report/**", "**/internal/forge/bots/**", "**/internal/work/patch/**", "**/internal/work/tripwire/**", "!$test"]
          allow:
            - github.com/buddhi/buddhi/internal/base/text
            - github.com/buddhi/buddhi/internal/review
            - github.com/buddhi/buddhi/internal/work/patch
          deny:
            - { pkg: github.com/buddhi/buddhi/internal/, desc: imports point inward }
            - { pkg: os, desc: decisions do no I/O }
            - { pkg: net/http, desc: decisions do no I/O }
            - { pkg: database/sql, desc: decisions do no I/O }
        # The edges know the words, and not each other.
        store:
          list-mode: lax
          files: ["**/internal/store/**", "!$test"]
          allow:
            - github.com/buddhi/buddhi/internal/base
            - github.com/buddhi/buddhi/internal/review
            - github.com/buddhi/buddhi/internal/store
          deny:
            - { pkg: github.com/buddhi/buddhi/internal/, desc: imports point inward }
        # A forge knows nothing of the loop.
        forge:
          list-mode: lax
          files: ["**/internal/forge/**", "!**/forgetest/**", "!$test"]
          allow:
            - github.com/buddhi/buddhi/internal/base
            - github.com/buddhi/buddhi/internal/review
            - github.com/buddhi/buddhi/internal/forge
          deny:
            - { pkg: github.com/buddhi/buddhi/internal/, desc: imports point inward }
        # Work on the code knows no forge.
        work:
          list-mode: lax
          files: ["**/internal/work/**", "!$test"]
          allow:
            - github.com/buddhi/buddhi/internal/base
            - github.com/buddhi/buddhi/internal/review
            - github.com/buddhi/buddhi/internal/work
          deny:
            - { pkg: github.com/buddhi/buddhi/internal/, desc: imports point inward }
        # The loop reaches forges and agents through interfaces alone.
        loop:
          list-mode: lax
          files: ["**/internal/loop/**", "!$test"]
          allow:
            - github.com/buddhi/buddhi/internal/base
            - github.com/buddhi/buddhi/internal/review
            - github.com/buddhi/buddhi/internal/loop
            - github.com/buddhi/buddhi/internal/store
            - github.com/buddhi/buddhi/internal/forge$
          deny:
            - { pkg: github.com/buddhi/buddhi/internal/, desc: imports point inward }
        # Everything else takes a forge.Forge.
        seams:
          files: ["**/internal/**", "!**/internal/app/*.go", "!**/internal/forge/git*/**", "!**/internal/demo/**", "!**/internal/fake/**", "!**/clitest/**", "!$test"]
          deny:
            - { pkg: github.com/buddhi/buddhi/internal/forge/github, desc: only app names a forge }
            - { pkg: github.com/buddhi/buddhi/internal/forge/gitea, desc: only app names a forge }
        # Commands, pages and the server sit on top.
        faces:
          files: ["**/internal/**", "!**/internal/cli/**", "!**/internal/web/**", "!**/internal/demo/**", "!**/internal/server/**", "!$test"]
          deny:
            - { pkg: github.com/buddhi/buddhi/internal/cli, desc: nothing depends on a face }
            - { pkg: github.com/buddhi/buddhi/internal/web, desc: nothing depends on a face }
            - { pkg: github.com/buddhi/buddhi/internal/server, desc: nothing depends on a face }
        # The product does not lean on what stands in for the world.
        stand-ins:
          files: ["**/internal/**", "!**/internal/fake/**", "!**/internal/demo/**", "!**/*test/**", "!$test"]
          deny:
            - { pkg: github.com/buddhi/buddhi/internal/fake, desc: only tests and the demo use stand-ins }
        terminal:
          files: ["!**/internal/cli/**", "!**/cmd/**", "!**/tools/reference/**"]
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
