// Package mcp offers the operations as tools of the Model Context Protocol.
package mcp

import (
	"context"
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/interrupt"
	"github.com/git-kitty/git-kitty/pkg/internal/wire"
	"github.com/git-kitty/git-kitty/pkg/store"
)

const instructions = `A mission is split into work packages, each with its own files and its own git worktree.
To be led: call next, read its prompt_file, do that, and call next_report. To take one work package: call implement,
commit in its workspace_path, and call move with to=for_review, passing its token as context. Give the same agent name
in every call. A failure has an error_code, and a hint that is a shell command.`

// Serve answers one client on stdin and stdout, about the repository that dir is in.
func Serve(ctx context.Context, dir, version string) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "git-kitty", Version: version}, &sdk.ServerOptions{Instructions: instructions})
	for _, t := range tools(dir) {
		schema, err := t.schema(nil)
		if err != nil {
			return err
		}
		resolved, err := schema.Resolve(nil)
		if err != nil {
			return err
		}
		hints := &sdk.ToolAnnotations{ReadOnlyHint: t.effect == reads, DestructiveHint: new(t.effect == lands), OpenWorldHint: new(t.effect == lands)}
		server.AddTool(&sdk.Tool{Name: t.name, Description: t.description, InputSchema: schema, Annotations: hints},
			func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
				result, failure := wire.Settle(t.call(ctx, dir, resolved, req))
				object := wire.Marshal(result)
				return &sdk.CallToolResult{
					Content: []sdk.Content{&sdk.TextContent{Text: string(object)}}, StructuredContent: json.RawMessage(object), IsError: failure != nil,
				}, nil
			})
	}
	return server.Run(interrupt.ForServer(ctx), &sdk.StdioTransport{})
}

// effect is what a tool may do, which a client uses to decide when to ask its user.
type effect int

const (
	reads effect = iota
	records
	// lands moves a branch of the user's, and may push it.
	lands
)

type tool struct {
	name, description string
	effect            effect
	schema            func(*jsonschema.ForOptions) (*jsonschema.Schema, error)
	run               func(context.Context, *store.Store, []byte) (any, error)
}

// offer makes a tool of an operation. Its request's type gives the schema of the arguments.
func offer[Request, Result any](name string, e effect, description string, run func(context.Context, *store.Store, Request) (Result, error)) tool {
	return tool{name, description, e, jsonschema.For[Request], func(ctx context.Context, s *store.Store, arguments []byte) (any, error) {
		var req Request
		if err := json.Unmarshal(arguments, &req); err != nil {
			return nil, err
		}
		return run(ctx, s, req)
	}}
}

// quick adapts an operation that is too short to be canceled.
func quick[Request, Result any](run func(*store.Store, Request) (Result, error)) func(context.Context, *store.Store, Request) (Result, error) {
	return func(_ context.Context, s *store.Store, req Request) (Result, error) { return run(s, req) }
}

// call opens the project afresh, as a command would.
func (t tool) call(ctx context.Context, dir string, schema *jsonschema.Resolved, req *sdk.CallToolRequest) (result any, warnings []fault.Warning, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fault.Bug(p)
		}
	}()
	arguments := req.Params.Arguments
	if len(arguments) == 0 || string(arguments) == "null" {
		arguments = []byte("{}")
	}
	var given any
	if err = json.Unmarshal(arguments, &given); err == nil {
		err = schema.Validate(given)
	}
	if err != nil {
		return nil, nil, fault.New(fault.Usage, "the arguments do not fit the schema of %s: %v", t.name, err).Try("git kitty help mcp")
	}
	s, err := store.Open(dir)
	if err != nil {
		return nil, nil, err
	}
	defer s.Close()
	s.Repo.SetContext(ctx)
	if token := req.Params.GetProgressToken(); token != nil {
		steps := 0.0
		s.Progress = func(step string) {
			steps++
			_ = req.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: steps, Message: step}) // the work goes on unheard
		}
	}
	result, err = t.run(ctx, s, arguments)
	return result, s.Noted(), err
}
