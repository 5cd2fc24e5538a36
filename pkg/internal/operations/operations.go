// Package operations is the one table of what a server can be asked to do: each
// operation's request, result and effect. A surface adds only its protocol.
package operations

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Effect is what an operation may do, by which a surface decides when to ask its user.
type Effect int

// The effects.
const (
	Reads Effect = iota
	Records
	// Lands moves a branch of the user's, and may push it.
	Lands
)

// Operation is one entry of the table.
type Operation struct {
	Name, Description string
	Effect            Effect
	// Schema describes the request.
	Schema func(*jsonschema.ForOptions) (*jsonschema.Schema, error)
	// Results has the types that Run may return.
	Results []reflect.Type
	// Choices has the usual values of some of the request's keys. Other spellings may be taken too.
	Choices map[string][]string
	// Accumulates is set if the same request does more each time that it is made.
	Accumulates bool
	// Run takes the request as JSON. Its result is the one that the command prints with --json.
	Run func(ctx context.Context, s *store.Store, request []byte) (any, error)
	// Gate refuses a repository that it cannot work in.
	Gate func(*project.Project) error
}

func (o Operation) inAnyRepository() Operation {
	o.Gate = (*project.Project).GateForTask
	return o
}

func (o Operation) accumulating() Operation {
	o.Accumulates = true
	return o
}

func (o Operation) choosing(key string, values ...string) Operation {
	o.Choices = map[string][]string{key: values}
	return o
}

func (o Operation) returning(results ...reflect.Type) Operation {
	o.Results = results
	return o
}

// offer makes an entry of a typed function.
func offer[Request, Result any](name string, effect Effect, description string, run func(context.Context, *store.Store, Request) (Result, error)) Operation {
	return Operation{
		Name:        name,
		Description: description,
		Effect:      effect,
		Gate:        (*project.Project).Gate,
		Schema:      jsonschema.For[Request],
		Results:     []reflect.Type{reflect.TypeFor[Result]()},
		Run: func(ctx context.Context, s *store.Store, request []byte) (any, error) {
			var typed Request
			if err := json.Unmarshal(request, &typed); err != nil {
				return nil, err
			}
			return run(ctx, s, typed)
		},
	}
}

// quick adapts a function that takes its context from the store.
func quick[Request, Result any](run func(*store.Store, Request) (Result, error)) func(context.Context, *store.Store, Request) (Result, error) {
	return func(_ context.Context, s *store.Store, req Request) (Result, error) { return run(s, req) }
}
