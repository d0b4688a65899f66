package main

import (
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/test/testenv"
)

func TestSamplesValidate(t *testing.T) {
	inProject(t, map[string]string{"v8.yaml": string(testenv.Read(t, testenv.Root(t, "schema", "pi", "v8.yaml")))})
	putFile(t, "each.jsonl", runLine(t, "sample v8.yaml#ClientMessage").Want(t, 0, `"hello"`, `"request"`, `"cancel"`).Stdout)
	runLine(t, "validate v8.yaml#ClientMessage each.jsonl").Want(t, 0, "3 valid, 0 invalid")
	runLine(t, "validate v8.yaml#ServerMessage each.jsonl").Want(t, 1, "each.jsonl:2", "/type: must be one of", "0 valid, 3 invalid")

	random := func(seed string) string {
		return runLine(t, "sample -n 50 -seed "+seed+" v8.yaml#ServerMessage").Want(t, 0).Stdout
	}
	first, again := random("7"), random("7")
	if first != again || first == random("8") || strings.Count(first, "\n") != 50 {
		t.Errorf("the seed does not decide 50 messages:\n%s", first)
	}
	putFile(t, "random.jsonl", first)
	runLine(t, "validate -profile pi v8.yaml#ServerMessage random.jsonl").Want(t, 0, "50 valid, 0 invalid")
}

func TestSampleOfConditions(t *testing.T) {
	inProject(t, map[string]string{"cases.yaml": `
type: object
required: [k]
properties: {k: {enum: [a, b]}}
if: {properties: {k: {const: a}}}
then: {required: [x], properties: {x: {type: string, format: email, pattern: '@corp\.com$'}}}`})
	runLine(t, "sample -assert-formats cases.yaml").Want(t, 0, `{"k":"b"}`, `{"k":"a","x":"a@corp.com"}`)
}

func TestSampleOfNothing(t *testing.T) {
	inProject(t, map[string]string{"none.yaml": "{type: integer, minimum: 2, maximum: 1}"})
	runLine(t, "sample none.yaml").Want(t, 1, "none.yaml:1:1: this schema accepts no value")
}

func TestValidateFrames(t *testing.T) {
	inProject(t, map[string]string{"points.bin": "\x00\x00\x00\x04\xa1\x61x\x01" + "\x00\x00\x00\x04\xa1\x61x\xf5"})
	runLine(t, "validate point.json points.bin").Want(t, 1, "frame 2", "/x: ", "1 valid, 1 invalid")
	runLine(t, "validate point.json missing.bin").Want(t, 2, "missing.bin")
}

func TestValidateSaysWhereItCheckedNothing(t *testing.T) {
	inProject(t, map[string]string{"none.jsonl": "\n", "any.json": `{"title": "Any"}`})
	runLine(t, "validate point.json none.jsonl").Want(t, 1, "nothing was checked")
	runLine(t, "validate any.json point.json").Want(t, 0, "accepts every value")
}
