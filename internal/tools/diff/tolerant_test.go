package diff

import "testing"

const events = `
oneOf: [{$ref: "#/$defs/Said"}, {$ref: "#/$defs/Left"}]
$defs:
  Said:
    type: object
    additionalProperties: false
    required: [type, text]
    properties:
      type: {enum: [said, shouted]}
      text: {type: string, maxLength: 9}
      mood: {enum: [glad, sad]}
      version: {const: 1}
      either: {oneOf: [{required: [a]}, {required: [b]}]}
      hint: {type: string, x-deserialize-default-on-error: true}
      marks: {type: array, items: {type: boolean}, x-deserialize-skip-invalid-items: true}
      step: {oneOf: [{const: stay}, {$ref: "#/$defs/Up"}, {$ref: "#/$defs/Down"}]}
  Left: {type: object, additionalProperties: false, required: [type], properties: {type: {const: left}, mood: {enum: [calm, cross]}, n: {maximum: 5}}}
  Up: {type: object, additionalProperties: false, required: [up], properties: {up: {type: integer}}}
  Down: {type: object, additionalProperties: false, required: [down], properties: {down: {type: integer}}}
`

func TestTolerantReaders(t *testing.T) {
	const variants = `[{$ref: "#/$defs/Said"},`
	checkEdits(t, events, Options{Old: Reader{Tolerant: true}}, []edit{
		{"      version:", "      added: {type: string}\n      version:", []string{"nobody property-added #/added"}},
		{"[glad, sad]", "[glad, sad, mad]", []string{"nobody enum-value-added #/mood"}},
		{"[said, shouted]", "[said, shouted, sung]", []string{"nobody enum-value-added #/type"}},
		{variants, variants + " {type: object, required: [type], properties: {type: {const: joined}}},", []string{"nobody variant-added #"}},
		{"{const: stay}", "{const: stay}, {const: go}", []string{"nobody enum-value-added #/step"}},
		{"{const: stay}", "{const: stay}, {type: object, additionalProperties: false, required: [left], properties: {left: true}}", []string{"nobody variant-added #/step"}},
		{"hint: {type: string", "hint: {type: [string, integer]", []string{"nobody type-widened #/hint"}},
		{"{type: boolean}", "{type: [boolean, string]}", []string{"nobody type-widened #/marks/0"}},

		{"maxLength: 9", "maxLength: 10", []string{"old-readers max-length-loosened #/text"}},
		{"maximum: 5", "maximum: 6", []string{"old-readers maximum-loosened #/n"}},
		{"[type, text]", "[type]", []string{"old-readers required-removed #/text"}},
		{"[glad, sad]", "[glad, sad, 1]", []string{"old-readers type-widened #/mood"}},
		{"{const: 1}", "{enum: [1, 2]}", []string{"old-readers enum-value-added #/version"}},
		{"either: {oneOf", "either: {anyOf", []string{"old-readers one-of-loosened #/either"}},
		{variants, variants + " {type: object, required: [kind], additionalProperties: false, properties: {kind: true}},", []string{"old-readers variant-added #"}},
		// Only OLD is tolerant here.
		{"[glad, sad]", "[glad]", []string{"new-readers enum-value-removed #/mood"}},
	})
}

func TestWhatOnlyACheckLimitsIsNotTolerated(t *testing.T) {
	const schema = `{type: object, properties: {
		own: {enum: [a, b], x-go-type: Own}, named: {$ref: "#/$defs/log_level"},
		merged: {anyOf: [{type: object, properties: {i: {enum: [e, f]}}, required: [i]}, {type: object, properties: {i: {enum: [f, g]}}, required: [i]}]}},
		$defs: {log_level: {enum: [c, d]}}}`
	checkEdits(t, schema, Options{Old: Reader{Tolerant: true}}, []edit{
		{"[c, d]", "[c, d, z]", []string{"nobody enum-value-added #/named"}},
	})
	checkEdits(t, schema, Options{Old: Reader{Tolerant: true, Types: map[string]string{"LogLevel": "log/slog.Level"}}}, []edit{
		{"[a, b]", "[a, b, z]", []string{"old-readers enum-value-added #/own"}},
		{"[c, d]", "[c, d, z]", []string{"old-readers enum-value-added #/named"}},
		{"[f, g]", "[f, g, z]", []string{"old-readers variant-added #/merged"}},
	})
}
