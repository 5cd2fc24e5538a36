// Package schema describes our types in JSON Schema, as package wire encodes them.
package schema

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/git-kitty/git-kitty/pkg/internal/settings"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// For returns the schema of a type. Objects are open, since a later version may
// add keys, except for the stale object and the given types, whose keys are fixed.
func For(t reflect.Type, closed ...reflect.Type) (*jsonschema.Schema, error) {
	states := []any{"", string(status.Genesis)}
	for _, s := range status.States() {
		states = append(states, string(s))
	}
	known := map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[json.RawMessage]():  {Type: "object"},
		reflect.TypeFor[status.State]():     {Type: "string", Enum: states},
		reflect.TypeFor[project.Strings]():  {Types: []string{"array", "string"}, Items: &jsonschema.Schema{Type: "string"}},
		reflect.TypeFor[settings.Resolve](): {Type: "object", AdditionalProperties: &jsonschema.Schema{Types: []string{"string", "object"}}},
	}
	// A type that only embeds one of the given ones stays open.
	closed = slices.DeleteFunc(closed, func(c reflect.Type) bool { return c != t })
	for _, c := range append(closed, reflect.TypeFor[workspace.Staleness]()) {
		s, err := jsonschema.ForType(c, &jsonschema.ForOptions{TypeSchemas: known})
		if err != nil {
			return nil, err
		}
		s.Comment, known[c] = fixedKeys, s
	}
	s, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: known})
	if err != nil {
		return nil, err
	}
	loosen(s)
	if t == reflect.TypeFor[project.Config]() {
		return s, addExtraKeys(s)
	}
	return s, nil
}

// addExtraKeys completes the sections of the config's schema.
func addExtraKeys(config *jsonschema.Schema) error {
	extra, err := For(reflect.TypeFor[settings.Extra]())
	if err != nil {
		return err
	}
	for name, section := range extra.Properties {
		if config.Properties[name] == nil {
			config.Properties[name] = section
		}
		maps.Copy(config.Properties[name].Properties, section.Properties)
	}
	return nil
}

const fixedKeys = "No key will be added to this object."

func loosen(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	if slices.Equal(s.Types, []string{"null", "array"}) {
		s.Type, s.Types = "array", nil
	}
	if s.Properties != nil && s.Comment != fixedKeys {
		s.AdditionalProperties = nil
	}
	slices.Sort(s.Required) // a key of an embedded type may have been given again
	s.Required, s.PropertyOrder = slices.Compact(s.Required), nil
	for _, inner := range s.Properties {
		loosen(inner)
	}
	loosen(s.Items)
	loosen(s.AdditionalProperties)
}
