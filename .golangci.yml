version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - exhaustive
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    errcheck:
      # Reports are built in memory or go to a terminal, and files are closed after reading only.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (io/fs.File).Close
        - (*os.File).Close
    exhaustive:
      # A default does not excuse a missing case, except for these. The first four are open to any
      # protocol's words, and most code treats nearly all operators alike.
      ignore-types: 'spec\.(Op|Value|StepName|Choice|Operator)$'
    misspell:
      ignore-rules:
        - misspelt
  exclusions:
    rules:
      # The searches are what these names are kept for.
      - path: ^(check/search|internal/java/search|statemachine)/
        linters: [staticcheck]
        text: SA1019
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable:
    - gofmt
