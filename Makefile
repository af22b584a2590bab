GOLANGCI_LINT_VERSION := 2.12.2
GOLANGCI_LINT ?= .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/bin/golangci-lint
# A cache that checkouts share gives one's findings with another's paths, and so misses nolint comments.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache

.PHONY: build test interop soak fuzz lint api check-api bench conformance lint-conformance

build:
	go build -o bin/xdskit ./cmd/xdskit

# The tests, with the race detector and a real Envoy, Kubernetes API server, Consul and ZooKeeper.
# Set ENVOY, KUBE_BIN, CONSUL and ZOOKEEPER_JARS to choose those.
test:
	envoy="$$(hack/find-envoy)" && kube="$$(hack/find-kube)" && consul="$$(hack/find-consul)" && zookeeper="$$(hack/find-zookeeper)" && \
	ENVOY="$$envoy" KUBE_BIN="$$kube" CONSUL="$$consul" ZOOKEEPER_JARS="$$zookeeper" go test -race -vet=off -tags e2e ./...

# The tests against servers that Maven must build.
interop:
	envoy="$$(hack/find-envoy)" && zookeeper="$$(hack/find-zookeeper)" && \
	ENVOY="$$envoy" ZOOKEEPER_JARS="$$zookeeper" go test -race -tags interop -count 1 ./interop

# The whole of the tests that make test runs a slice of.
soak:
	go test -v -count 1 -timeout 0 ./cache -run 'Hostile|AfterEveryEdit|StaysFlat' -hostile 10000 -edits 100000 -leak-edits 100000 -leak-proxies 10000
	go test -v -count 1 -timeout 0 ./ads -run StayFlat -leak-proxies 10000
	envoy="$$(hack/find-envoy)" && ENVOY="$$envoy" go test -v -count 1 -timeout 0 -tags e2e ./e2e -run Hostile -hostile 10000 -hostile-texts 1000

fuzz:
	hack/fuzz

# With -race, so that it reuses what the tests have compiled.
lint: export GOFLAGS := $(shell go env GOFLAGS) -race
lint: $(GOLANGCI_LINT)
	@unformatted="$$(find . -name '*.go' -not -path './.*' -exec gofmt -l {} +)" || exit; \
	if [ -n "$$unformatted" ]; then echo "run gofmt -w on:"; echo "$$unformatted"; exit 1; fi
	go build ./...
	go vet -tags e2e,interop ./...
	$(GOLANGCI_LINT) run ./...

# The exported API against its record. With -race for the same reason as lint.
check-api: export GOFLAGS := $(shell go env GOFLAGS) -race
check-api:
	go test -C hack/api .
	hack/check-api

# Records additions to the API.
api:
	hack/check-api -w

bench:
	go test -run '^$$' -bench . -p 1 ./cache ./ads ./manifest ./cmd/xdskit
	envoy="$$(hack/find-envoy)" && ENVOY="$$envoy" go test -tags e2e -run '^$$' -bench . -benchtime 1x ./e2e

# The official suites of the Gateway API and Knative. conformance/run takes one suite, or chosen tests.
conformance: lint-conformance
	go test -C conformance ./...
	conformance/run

# Apart from lint, since that module's dependencies take minutes to compile.
lint-conformance: $(GOLANGCI_LINT)
	go vet -C conformance -tags conformance ./...
	cd conformance && "$(abspath $(GOLANGCI_LINT))" run --build-tags conformance ./...

$(GOLANGCI_LINT):
	micromamba create --yes --quiet --prefix "$(abspath $(@D)/..)" --override-channels --channel conda-forge golangci-lint==$(GOLANGCI_LINT_VERSION)
