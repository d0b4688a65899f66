package main

import (
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/protogen/protogen/examples/mcpserver/kitchen"
	"github.com/protogen/protogen/internal/test/mcptest"
)

func TestTools(t *testing.T) {
	c := mcptest.Connect(t, func(server *mcp.Server) { kitchen.AddHelperTools(server, helper{}) }, nil)
	for _, test := range [][3]string{
		{"convert", `{"degrees":212,"scale":"fahrenheit"}`, `{"result":100}`},
		{"convert", `{"degrees":212,"scale":"gas mark"}`, `error: invalid arguments: /scale: must be one of "fahrenheit", "kelvin", not "gas mark"`},
		{"pan_area", `{"pan":{"shape":"square","side":20}}`, `{"result":400}`},
		{"pan_area", `{"pan":{"shape":"round","diameter":0}}`, `error: invalid arguments: /pan/diameter: must be greater than 0`},
		{"recipe_find", `{"value":"pancakes"}`, `{"ingredients":["flour","milk","eggs"]}`},
		{"recipe_find", `{"value":"soup"}`, `error: there is no such recipe`},
		{"recipe_find", `{"value":"Soup"}`, `error: invalid arguments: /value: does not match pattern /^[a-z ]+$/`},
		{"recipe_find", `{"name":"soup"}`, `error: invalid arguments: /name: unknown key`},
		{"timer", `{"value":0}`, `The call has succeeded.`},
	} {
		if got := c.Call(test[0], test[1]); got != test[2] {
			t.Errorf("%s %s gives %s, want %s", test[0], test[1], got, test[2])
		}
	}
}
