package mcp

import (
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-kitty/git-kitty/pkg/internal/operations"
	"github.com/git-kitty/git-kitty/pkg/internal/schema"
	"github.com/git-kitty/git-kitty/pkg/internal/wire"
)

// describe returns an operation as clients are told of it.
func describe(o operations.Operation) (*sdk.Tool, error) {
	input, err := inputSchema(o)
	if err != nil {
		return nil, err
	}
	output, err := outputSchema(o)
	if err != nil {
		return nil, err
	}
	lands := o.Effect == operations.Lands
	hints := &sdk.ToolAnnotations{
		ReadOnlyHint:    o.Effect == operations.Reads,
		IdempotentHint:  !o.Accumulates,
		DestructiveHint: &lands,
		OpenWorldHint:   &lands,
	}
	return &sdk.Tool{Name: o.Name, Description: o.Description, InputSchema: input, OutputSchema: output, Annotations: hints}, nil
}

// inputSchema gives each key one type. Gemini's API refuses every request of a client that offers it a key with two.
func inputSchema(o operations.Operation) (*jsonschema.Schema, error) {
	input, err := o.Schema(nil)
	if err != nil {
		return nil, err
	}
	for key, property := range input.Properties {
		types := slices.DeleteFunc(property.Types, func(name string) bool { return name == "null" })
		if len(types) == 1 {
			property.Type, property.Types = types[0], nil
		}
		for _, value := range o.Choices[key] {
			property.Enum = append(property.Enum, value)
		}
	}
	return input, nil
}

// outputSchema covers a failure too, since clients check those against it as well.
func outputSchema(o operations.Operation) (*jsonschema.Schema, error) {
	output := &jsonschema.Schema{Type: "object"}
	for _, pointer := range append(slices.Clone(o.Results), reflect.TypeFor[*wire.Failure]()) {
		alternative, err := schema.For(pointer.Elem())
		if err != nil {
			return nil, err
		}
		output.AnyOf = append(output.AnyOf, alternative)
	}
	return output, nil
}
