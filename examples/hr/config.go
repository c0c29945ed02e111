package hr

import (
	_ "embed"
	"strings"
)

//go:embed tools.yaml
var toolsYAML string

// Tools returns tools.yaml, for a service at that address, such as http://127.0.0.1:8091.
func Tools(address string) []byte {
	return []byte(strings.ReplaceAll(toolsYAML, "http://127.0.0.1:8091", address))
}
