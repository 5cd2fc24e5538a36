// Package yamldoc reads YAML as people type it, within limits, and reports
// faults by file and line.
package yamldoc

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// Limits on one document. Values are counted with aliases expanded.
const (
	maxBytes  = 1 << 20
	maxDepth  = 64
	maxValues = 200_000
)

// Parse reads a document that is a mapping, or empty. Its first line is line
// 1+skipped of the file, and the nodes' lines count from the file's start.
func Parse(file string, data []byte, skipped int) (*yaml.Node, error) {
	if len(data) > maxBytes {
		return nil, fault.InFile(fault.InputTooLarge, file, 0, "holds over %d MiB of YAML; move its bulk to another file", maxBytes>>20)
	}
	var doc yaml.Node
	if err := yaml.Unmarshal(append(bytes.Repeat([]byte{'\n'}, skipped), text.Decode(data)...), &doc); err != nil {
		return nil, explain(file, skipped+1, err)
	}
	if len(doc.Content) == 0 || doc.Content[0].Tag == "!!null" {
		return &yaml.Node{Kind: yaml.MappingNode, Line: skipped + 1}, nil
	}
	root := doc.Content[0]
	if root.Kind != yaml.MappingNode {
		return nil, fault.InFile(fault.FileInvalid, file, root.Line, "expected lines of the form 'key: value'")
	}
	budget := maxValues
	if !fits(root, maxDepth, &budget) {
		return nil, tooComplex(file)
	}
	return root, nil
}

// Decode parses a whole file into v.
func Decode(file string, data []byte, v any) error {
	root, err := Parse(file, data, 0)
	if err != nil {
		return err
	}
	return DecodeNode(file, root, v)
}

// DecodeNode fills v from a node of the given file.
func DecodeNode(file string, n *yaml.Node, v any) error {
	if err := n.Decode(v); err != nil {
		return explain(file, n.Line, err)
	}
	return nil
}

// Encode writes one of our own types in the usual two-space style.
func Encode(v any) []byte {
	var b bytes.Buffer
	enc := yaml.NewEncoder(&b)
	enc.SetIndent(2)
	if err := enc.Encode(v); err != nil {
		panic(err) // only a type that YAML cannot express gets here
	}
	return b.Bytes()
}

// Get returns the value of a mapping's key, or nil.
func Get(mapping *yaml.Node, key string) *yaml.Node {
	if i := index(mapping, key); i >= 0 {
		return resolve(mapping.Content[i+1])
	}
	return nil
}

// Text returns a key's value as typed, or "" if it is absent, null or no scalar.
func Text(mapping *yaml.Node, key string) string {
	if n := Get(mapping, key); n != nil && n.Kind == yaml.ScalarNode && n.Tag != "!!null" {
		return strings.TrimSpace(n.Value)
	}
	return ""
}

// Unquoted returns a scalar as it would be read without its quotes.
func Unquoted(n *yaml.Node) *yaml.Node {
	bare := *n
	bare.Tag, bare.Style = "", 0
	return &bare
}

func index(mapping *yaml.Node, key string) int {
	if mapping != nil && mapping.Kind == yaml.MappingNode {
		for i := 0; i+1 < len(mapping.Content); i += 2 {
			if mapping.Content[i].Value == key {
				return i
			}
		}
	}
	return -1
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func fits(n *yaml.Node, depth int, budget *int) bool {
	if *budget--; depth == 0 || *budget < 0 {
		return false
	}
	for _, child := range resolve(n).Content {
		if !fits(child, depth-1, budget) {
			return false
		}
	}
	return true
}

func tooComplex(file string) error {
	return fault.InFile(fault.InputTooLarge, file, 0, "YAML may nest %d deep and hold %d values, aliases expanded; simplify it", maxDepth, maxValues)
}

var (
	errorLine = regexp.MustCompile(`line (\d+): (.*)`)
	wrongType = regexp.MustCompile("cannot unmarshal !!(\\w+)( `.*`)? into .*")
)

func explain(file string, line int, err error) error {
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	if m := errorLine.FindStringSubmatch(cause); m != nil {
		n, _ := strconv.Atoi(m[1])
		line, cause = max(line, n), m[2]
	}
	switch {
	case strings.Contains(cause, "exceeded max depth"):
		return tooComplex(file)
	case strings.Contains(cause, "UTF-8"):
		cause += "; save the file as UTF-8"
	case strings.Contains(cause, "alphabetic or numeric"), strings.Contains(cause, "mapping values are not allowed"):
		cause += `; put quotes around a value that starts with * or holds ": "`
	case strings.Contains(cause, "cannot start any token"), strings.Contains(cause, "tab character"):
		cause += "; indent with spaces, not tabs, and quote a value that starts with @, % or `"
	}
	return fault.InFile(fault.FileInvalid, file, line, "invalid YAML: %s", wrongType.ReplaceAllString(cause, "the value$2 is of the wrong kind for its key"))
}
