version: "2"
run:
  build-tags: [interop, outside]
  allow-parallel-runners: true
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, misspell, nilerr, nolintlint, revive, unconvert, usestdlibvars]
  settings:
    errcheck:
      check-type-assertions: true
    usestdlibvars:
      http-method: false # the generator's packages do not import net/http
    misspell:
      ignore-rules: [cancelled]
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]
        - name: error-return
        - name: error-naming
        - name: exported
        - name: package-comments
        - name: receiver-naming
        - name: unreachable-code
  exclusions:
    generated: disable # generated code is held to the linter too
    presets: [std-error-handling]
    rules:
      - path: \.pb\.go$ # a rival's output, in the benchmarks
        linters: [unconvert]
      - path: \.gen\.go$ # its comments and names are the schema's words
        linters: [misspell]
      - path: \.gen\.go$ # the runtime passes a pointer to the type that a table names
        linters: [errcheck]
        source: \.\(\*
      - path: _test\.go$ # a loop over an iterator that is left at once has no error to look at
        linters: [errcheck]
        source: for range
      - path: \.gen\.go$ # a doc comment is the schema's description, however that starts
        text: comment on exported .* should be of the form|package comment should be of the form
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
