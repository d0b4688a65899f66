package cli

import (
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"strings"
)

// A Token is the flags that give a credential. None takes the credential itself, which other users could read from a command line.
type Token struct {
	file, variable string
	// Header is the name of the header for the bare token, or is empty.
	Header string
}

// Declare adds the flags.
func (t *Token) Declare(flags *flag.FlagSet) {
	flags.StringVar(&t.file, "token-file", "", `send the token in this `+"`FILE`"+`, as "Authorization: Bearer TOKEN" unless an API document names another way`)
	flags.StringVar(&t.variable, "token-env", "", "the same, for the token in the environment variable of this `NAME`")
	flags.StringVar(&t.Header, "token-header", "", "send the bare token in the header of this `NAME` instead")
}

// IsGiven reports whether a flag names a token.
func (t *Token) IsGiven() bool { return t.file != "" || t.variable != "" }

// Read returns the token, or "" where none is given. No error shows it.
func (t *Token) Read() (string, error) {
	source, token := "the variable "+t.variable, os.Getenv(t.variable)
	switch {
	case t.file != "" && t.variable != "":
		return "", Usagef("give -token-file or -token-env, not both")
	case t.Header != "" && !t.IsGiven():
		return "", Usagef("-token-header needs -token-file or -token-env")
	case !t.IsGiven():
		return "", nil
	case t.file != "":
		text, err := os.ReadFile(t.file)
		if err != nil {
			return "", fmt.Errorf("load -token-file: %w", err)
		}
		source, token = t.file, strings.TrimPrefix(string(text), "\ufeff")
	}
	switch token = strings.TrimSpace(token); {
	case token == "":
		return "", errors.New(source + " holds no token")
	case strings.ContainsFunc(token, func(r rune) bool { return r < ' ' || r > '~' }):
		return "", errors.New(source + " must hold the token alone, as one line of ASCII")
	}
	return token, nil
}

// HTTPHeader returns the header that carries the token, which is empty where none is given.
func (t *Token) HTTPHeader() (http.Header, error) {
	token, err := t.Read()
	header := http.Header{}
	if token != "" && t.Header != "" {
		header.Set(t.Header, token)
	} else if token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	return header, err
}
