GOLANGCI_LINT := $(CURDIR)/.tools/golangci-lint
GOLANGCI_LINT_VERSION := v2.15.0
FUZZTIME ?= 30s
CODEC_TESTS := ./runtime/... ./internal/test/conformance

.PHONY: demo generate check test race portable lint interop score bench fuzz

demo: generate ## Generate all code, then show a message's round trip
	go run ./examples/chat

generate: ## Write every generated file
	go generate ./...

check: ## Fail where generated output is stale, missing or left over
	go build -o .tools/protogen ./cmd/protogen
	@set -e; for manifest in $$(find . -name go.generate -not -path '*/node_modules/*'); do \
		echo "protogen check in $$(dirname $$manifest)"; (cd $$(dirname $$manifest) && "$(CURDIR)/.tools/protogen" check); done

test: ## Run the tests; they need only Go
	go test ./...

race: ## Run the tests of the concurrent parts under the race detector
	go test -race ./pi/... ./runtime/... ./cmd/pictl ./examples/...

portable: ## Build for other systems, and run the codec tests as 32-bit and as wasm (needs Node)
	GOOS=windows go build ./...
	GOOS=darwin GOARCH=arm64 go build ./...
	GOARCH=386 go build ./...
	GOARCH=386 go test $(CODEC_TESTS)
	GOOS=js GOARCH=wasm go build ./generated/...
	GOOS=js GOARCH=wasm go test -exec "$$(go env GOROOT)/lib/wasm/go_js_wasm_exec" $(CODEC_TESTS)

lint: $(GOLANGCI_LINT) ## Vet and lint both modules
	go vet -tags interop ./...
	"$(GOLANGCI_LINT)" run ./...
	cd bench && go vet ./... && "$(GOLANGCI_LINT)" run ./...

$(GOLANGCI_LINT):
	GOBIN="$(CURDIR)/.tools" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

interop/node_modules: interop/package-lock.json
	cd interop && npm ci --ignore-scripts
	touch $@

interop: interop/node_modules ## Test against the TypeScript reference (needs Node 22.19 and Chromium)
	go test -tags interop -count=1 -timeout 20m ./interop/...

score: ## Judge generated code on outside cases (needs Python and PROTOGEN_SHARED)
	"$${PROTOGEN_SHARED:?}/tools/score" "$$PROTOGEN_SHARED/cases" "$$PROTOGEN_SHARED/outside/protocols"
	"$$PROTOGEN_SHARED/tools/score" --may-refuse 281 "$$PROTOGEN_SHARED/outside/suite"

bench: ## Measure the codecs, calls and live state beside their rivals
	cd bench && go run ./cmd/report
	cd bench && go test -run '^$$' -bench . ./rpc ./state

fuzz: ## Run every fuzz target for FUZZTIME
	@set -e; for file in $$(grep -rl --include='*_test.go' --exclude-dir=node_modules '^func Fuzz' .); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z]*\).*/\1/p' $$file); do \
			echo "$$target in $$(dirname $$file)"; go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x $$(dirname $$file); done; done
