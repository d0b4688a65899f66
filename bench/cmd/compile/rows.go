//go:build unix

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
)

// A row is one job beside its rival.
type row struct {
	name, rival string
	// most is the target for our CPU time over the rival's.
	most    float64
	measure func(*bench) (ours, theirs cost, err error)
}

const (
	acp    = "outside/protocols/acp.schema.json"
	openAI = "outside/vendors/openapi-openai.yaml"

	openAIGo   = "github.com/openai/openai-go/v3@v3.105.0"
	acpGoSDK   = "github.com/coder/acp-go-sdk@v0.20.0"
	stripeMock = "github.com/stripe/stripe-mock@v0.203.0"
	octokit    = "@octokit/openapi@24.0.0"
)

var rows = []row{
	{"OpenAI with three codecs", "openai-go", 0.4, func(b *bench) (ours, theirs cost, err error) {
		m, ours, err := b.compile(b.checkout, filepath.Join(b.shared, openAI), "-codecs", "CreateResponse,Response,Model")
		if err != nil {
			return ours, theirs, err
		}
		size, runsAtStart, linkErr := m.linked("_, err := p.ModelCodec.DecodeJSON(nil); println(err)")
		ours.note = fmt.Sprintf("A program that decodes OpenAI's `Model` links %d KB of the package (≤200). Code of it runs at start-up: %t.", size/1000, runsAtStart)
		theirs, err = b.compileSDK(openAIGo)
		return ours, theirs, errors.Join(linkErr, err)
	}},
	{"OpenAI's whole client", "openai-go", 0.5, func(b *bench) (ours, theirs cost, err error) {
		_, ours, ourErr := b.compile(b.checkout, filepath.Join(b.shared, openAI), "-http", "client")
		theirs, err = b.compileSDK(openAIGo)
		return ours, theirs, errors.Join(ourErr, err)
	}},
	{"Stripe's whole client", "", 0, func(b *bench) (ours, theirs cost, err error) {
		_, download, err := run(b.dir, "go", "mod", "download", "-json", stripeMock)
		var mock struct{ Dir string }
		if err = cmp.Or(err, json.Unmarshal([]byte(download), &mock)); err == nil {
			_, ours, err = b.compile(b.checkout, filepath.Join(mock.Dir, "embedded/openapi/spec3.json"), "-http", "client")
		}
		return ours, theirs, err
	}},
	{"GitHub's whole client", "", 0, func(b *bench) (ours, theirs cost, err error) {
		document, err := b.gitHub()
		if err == nil {
			_, ours, err = b.compile(b.checkout, document, "-http", "client")
		}
		return ours, theirs, err
	}},
	{"ACP with no flags", "the release", 0.67, func(b *bench) (ours, theirs cost, err error) {
		release, err := b.extractRelease()
		if err != nil {
			return ours, theirs, err
		}
		_, ours, ourErr := b.compile(b.checkout, filepath.Join(b.shared, acp))
		_, theirs, err = b.compile(release, filepath.Join(b.shared, acp))
		return ours, theirs, errors.Join(ourErr, err)
	}},
	{"ACP with `-rpc acp` and three codecs", "acp-go-sdk", 1.5, func(b *bench) (ours, theirs cost, err error) {
		_, ours, ourErr := b.compile(b.checkout, filepath.Join(b.shared, acp), "-rpc", "acp", "-codecs", "AgentRequest,ClientRequest,SessionNotification")
		theirs, err = b.compileSDK(acpGoSDK)
		return ours, theirs, errors.Join(ourErr, err)
	}},
	{"Generating GitHub's document", "the release", 0.5, func(b *bench) (ours, theirs cost, err error) {
		release, releaseErr := b.extractRelease()
		document, err := b.gitHub()
		if err = errors.Join(releaseErr, err); err != nil {
			return ours, theirs, err
		}
		_, ours, ourErr := b.generate(b.checkout, document)
		_, theirs, err = b.generate(release, document)
		return ours, theirs, errors.Join(ourErr, err)
	}},
}

// gitHub installs GitHub's document, and returns its path.
func (b *bench) gitHub() (string, error) {
	_, _, err := run(b.dir, "npm", "install", "--ignore-scripts", "--prefix", b.dir, octokit)
	return filepath.Join(b.dir, "node_modules/@octokit/openapi/generated/api.github.com.json"), err
}
