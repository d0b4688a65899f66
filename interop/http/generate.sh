#!/bin/sh
# Generates the packages that the tests use, from documents as their owners publish them.
# With the argument "large" it generates the whole clients of OpenAI, Stripe and GitHub instead.
set -eu
module() { (cd / && go mod download -json "$1") | sed -n 's/.*"Dir": "\(.*\)".*/\1/p'; }
protogen=$(go tool -n protogen)
client() { # folder, document, flags
	out=apis/$1 schema=$2 && shift 2
	"$protogen" generate -http client -schema "$schema" -out "$out" "$@"
}
openai=${PROTOGEN_SHARED:?}/outside/vendors/openapi-openai.yaml
stripe=$(module github.com/stripe/stripe-mock@v0.203.0)/embedded/openapi/spec3.json
mkdir -p apis

if [ "${1:-}" = large ]; then
	tar -xzOf "apis/$(cd apis && npm pack --silent @octokit/openapi@24.0.0)" package/generated/api.github.com.json >apis/github.json
	client large/openai "$openai" -codecs CreateResponse
	client large/github apis/github.json
	client large/stripe "$stripe"
	for name in openai github; do # the test of the documents' examples goes through every operation
		{
			printf 'package %s\n\nimport "github.com/protogen/protogen/runtime/impl/reststubs"\n\nvar Operations = []*reststubs.Operation{\n' $name
			sed -n 's/^var \(operation[^ ]*\) = .*/\t\&\1,/p' apis/large/$name/operations.gen.go
			echo '}'
		} >apis/large/$name/operations.go
	done
	exit
fi

client stripe "$stripe" -select PostCustomers,GetCustomers,GetCustomersCustomer
client openai "$openai" -select createResponse,listFiles,createFile
client alertmanager "$(module github.com/prometheus/alertmanager@v0.25.0)/api/v2/openapi.yaml" -mcp-tools
"$protogen" generate -http server -schema shop.yaml -out apis/shop
go tool ogen -loglevel error -clean -package ogenshop -target apis/ogenshop shop.yaml

(cd ../typespec && "${NODE24:?}" emit.mjs 3.2.0 '^(authentication|parameters|routes|payload/(multipart|pageable)|streaming)' >/dev/null)
find ../typespec/oas -name openapi.json | while read -r document; do
	name=$(dirname "${document#*/3.2.0/}")
	client "typespec/$(echo "$name" | tr -d /-)" "$document"
done
