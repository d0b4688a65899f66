package gen_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/protogen/protogen/gen"
)

// Each variant is small and has no text, but holds something that the decoder does not allocate itself.
const smallHolders = `
title: List
type: array
items:
  oneOf:
    - {properties: {t: {const: open}, v: {type: array, items: {type: object}}}, required: [t, v], type: object, additionalProperties: false}
    - {properties: {t: {const: typed}, v: {type: array, items: {type: object, additionalProperties: {type: integer}}}}, required: [t, v], type: object, additionalProperties: false}
    - {properties: {t: {const: time}, v: {type: string, format: date-time}}, required: [t, v], type: object, additionalProperties: false}
    - {properties: {t: {const: boxed}, v: {type: array, items: {type: [integer, string]}}}, required: [t, v], type: object, additionalProperties: false}
`

const retentionProgram = `package main

import (
	"bufio"
	"fmt"
	"os"
	"runtime"
	"strings"

	"driver/p"
)

func live() int64 {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func main() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		text, kept := []byte("["+strings.Repeat(lines.Text()+",", 500)+lines.Text()+"]"), make([]any, 100)
		before := live()
		for i := range kept {
			list, err := p.ListCodec.DecodeJSON(text)
			if err != nil {
				panic(err)
			}
			kept[i] = list[300+i]
		}
		fmt.Println((live() - before) / int64(len(kept)))
		runtime.KeepAlive(kept)
		runtime.KeepAlive(text)
	}
}
`

func TestAKeptVariantHoldsLittleOfWhatGeneratedCodeAllocates(t *testing.T) {
	t.Parallel()
	c := config(smallHolders)
	c.TypedFormats = true
	values := []string{
		`{"t":"open","v":[{},{},{},{},{},{}]}`,
		`{"t":"typed","v":[{},{},{},{},{},{}]}`,
		`{"t":"time","v":"2026-01-02T03:04:05+05:30"}`,
		`{"t":"boxed","v":[1000,1001,1002,1003]}`,
	}
	sizes := strings.Fields(runProgram(t, map[string]*gen.Result{"p": generate(t, c)}, retentionProgram, strings.Join(values, "\n")))
	const most = 512 + 400 // beyond what the variant itself takes
	for i, value := range values {
		if size, err := strconv.Atoi(sizes[i]); err != nil || size > most {
			t.Errorf("one of many %s keeps %s bytes alive", value, sizes[i])
		}
	}
}
