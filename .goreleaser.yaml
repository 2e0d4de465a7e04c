version: 2
project_name: buddhi

builds:
  - main: ./cmd/buddhi
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags:
      - -s -w -X github.com/buddhi/buddhi/internal/base/version.release={{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, CHANGELOG.md, docs/**/*]

checksum:
  name_template: checksums.txt

release:
  github: {owner: buddhi, name: buddhi}
  draft: true
