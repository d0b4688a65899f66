GOLANGCI_LINT := $(CURDIR)/.tools/golangci-lint
GOLANGCI_LINT_VERSION := v2.15.0
FUZZTIME ?= 30s
# TypeSpec needs Node 24.
export NODE24 ?= node
PRODUCT := ./cmd/... ./gen ./generated/... ./pi/... ./runtime/... ./schema
CODEC_TESTS := ./runtime/delta ./runtime/impl/... ./runtime/internal/... ./runtime/wire ./internal/test/conformance ./internal/test/generated/...
GENERATED_CODE_TESTS := BothWays|Directly|Numbers|GoForms|Tolerant
# These modules build only once go generate has read documents from PROTOGEN_SHARED.
PEER_MODULES := interop/rpc interop/http bench/peers bench/http

.PHONY: demo generate check test race portable lint lint-peers interop interop-rpc interop-http large score soak bench bench-peers bench-http bench-compile fuzz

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

race: ## Run the concurrent parts under the race detector, and the codecs under checkptr with constant garbage collection
	go test -race ./pi/... ./runtime/... ./internal/flow ./internal/test/rpctable ./internal/test/httpapi ./cmd/pictl ./examples/...
	go test -race -exec 'env GOGC=1' ./runtime/internal/engine ./internal/test/conformance ./internal/test/generated/...
	go test -race -exec 'env GOGC=1' -run '$(GENERATED_CODE_TESTS)' ./gen

portable: ## Build for other systems, and run the codec tests as 32-bit and as wasm (needs Node)
	GOOS=windows go build $(PRODUCT)
	GOOS=darwin GOARCH=arm64 go build $(PRODUCT)
	GOARCH=386 go build $(PRODUCT)
	GOARCH=386 go test $(CODEC_TESTS) ./runtime/rpc ./internal/test/httpapi
	GOARCH=386 go test -run '$(GENERATED_CODE_TESTS)' ./gen
	GOOS=js GOARCH=wasm go build ./generated/... ./pi/... ./runtime/...
	GOOS=js GOARCH=wasm go test -exec "$$(go env GOROOT)/lib/wasm/go_js_wasm_exec" $(CODEC_TESTS)
	GOOS=js GOARCH=wasm go test -exec "$$(go env GOROOT)/lib/wasm/go_js_wasm_exec" -run '$(GENERATED_CODE_TESTS)' ./gen

lint: $(GOLANGCI_LINT) ## Vet and lint the main module and the benchmarks
	go vet -tags interop,outside ./...
	"$(GOLANGCI_LINT)" run ./...
	cd bench && go vet ./... && "$(GOLANGCI_LINT)" run ./...

lint-peers: $(GOLANGCI_LINT) ## Vet and lint the modules that use other people's documents (needs PROTOGEN_SHARED, after make interop)
	cd bench/peers && go generate
	cd bench/http && go generate
	set -e; for module in $(PEER_MODULES); do (cd $$module && go vet . && "$(GOLANGCI_LINT)" run .); done

$(GOLANGCI_LINT):
	GOBIN="$(CURDIR)/.tools" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

%/node_modules: %/package-lock.json
	cd $* && npm ci --ignore-scripts
	touch $@

interop: interop/node_modules interop/pirpc/node_modules ## Test against real peers (needs Node 22.19 and Chromium)
	go test -tags interop -count=1 -timeout 20m ./interop/...
	go test -tags interop -run AgainstGenerated ./internal/tools/diff
	@if [ -n "$$PROTOGEN_SHARED" ]; then $(MAKE) interop-rpc interop-http; else echo "interop-rpc and interop-http are skipped: PROTOGEN_SHARED is not set"; fi

interop-rpc: interop/node_modules ## Test generated MCP, ACP and DAP peers and MCP tools against real ones (needs PROTOGEN_SHARED)
	cd interop/rpc && : "$${PROTOGEN_SHARED:?}" && go generate && go vet ./... && go test -count=1 -timeout 20m ./...

interop-http: interop/node_modules interop/typespec/node_modules ## Test generated HTTP code against real peers (needs PROTOGEN_SHARED, Node 24 and Alertmanager)
	cd interop/http && go generate && go test -count=1 .

large: interop-http $(GOLANGCI_LINT) ## Build the whole clients of OpenAI, Stripe and GitHub, and decode their documents' examples (needs 4 GB)
	cd interop/http && sh generate.sh large && go test -tags large -p 1 -count=1 -v -run Examples . && "$(GOLANGCI_LINT)" run --build-tags large .

score: ## Judge generated code on outside cases (needs Python and PROTOGEN_SHARED)
	cd "$${PROTOGEN_SHARED:?}" && shared=$$PWD && cd "$(CURDIR)" && \
		"$$shared/tools/score" --flags="-ref http://localhost:1234/=$$shared/outside/remotes $(SCORE_FLAGS)" \
		"$$shared/cases" "$$shared/faults" "$$shared/outside/protocols" "$$shared/outside/suite" "$$shared/outside/drafts"
	go test -tags outside -run TestOthersDocuments -timeout 30m ./gen

soak: ## Run 200 Pi clients under restarts, cuts and stalls for a minute
	go test -count=1 -v -run TestSoak ./pi/reconnect -soak 1m

bench: ## Measure the codecs, calls and live state beside their rivals
	cd bench && go run ./cmd/report
	cd bench && go test -run '^$$' -bench . ./rpc ./state

bench-peers: ## Measure generated MCP and ACP peers and MCP tools beside their own SDKs (needs PROTOGEN_SHARED)
	cd bench/peers && : "$${PROTOGEN_SHARED:?}" && go generate && go test -run '^$$' -bench . -benchtime 15x

bench-http: ## Measure generated HTTP code beside ogen, oapi-codegen and openai-go (needs PROTOGEN_SHARED)
	cd bench/http && : "$${PROTOGEN_SHARED:?}" && go generate && go test -run '^$$' -bench . -benchtime 25x

bench-compile: ## Measure what the largest documents cost to generate and compile (needs PROTOGEN_SHARED and 4 GB)
	cd bench && go run ./cmd/compile

fuzz: ## Run every fuzz target for FUZZTIME
	@set -e; for file in $$(grep -rl --include='*_test.go' --exclude-dir=node_modules '^func Fuzz' .); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z]*\).*/\1/p' $$file); do \
			echo "$$target in $$(dirname $$file)"; go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x $$(dirname $$file); done; done
