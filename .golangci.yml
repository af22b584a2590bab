version: "2"

run:
  build-tags: [e2e, interop]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - importas
    - lll
    - misspell
    - nolintlint
    - unconvert
  settings:
    importas:
      alias:
        # clusterv3, routev3, corev3 and so on.
        - pkg: github.com/envoyproxy/go-control-plane/envoy/config/(\w+)/v3
          alias: ${1}v3
        - pkg: github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3
          alias: hcmv3
        - pkg: github.com/envoyproxy/go-control-plane/envoy/extensions/transport_sockets/tls/v3
          alias: tlsv3
        - pkg: github.com/envoyproxy/go-control-plane/envoy/type/matcher/v3
          alias: matcherv3
        - pkg: github.com/envoyproxy/go-control-plane/envoy/type/v3
          alias: typev3
    lll:
      line-length: 160
      tab-width: 1
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      - linters: [lll]
        path: _test\.go$

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
