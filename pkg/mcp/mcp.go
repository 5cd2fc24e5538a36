// Package mcp offers the operations as tools of the Model Context Protocol.
package mcp

import (
	"context"
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/interrupt"
	"github.com/git-kitty/git-kitty/pkg/internal/operations"
	"github.com/git-kitty/git-kitty/pkg/internal/wire"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
)

const instructions = `A mission is split into work packages, each with its own files and its own git worktree.
To be led: call next, read its prompt_file, do that, and call next_report. To take one work package: call implement,
commit in its workspace_path, and call move with to=for_review, passing its token as context. Give the same agent name
in every call. A failure has an error_code, and a hint that is a shell command.`

// Serve answers one client on stdin and stdout, about the repository that dir is in.
func Serve(ctx context.Context, dir, version string) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "git-kitty", Version: version}, &sdk.ServerOptions{Instructions: instructions})
	for _, t := range operations.All(dir) {
		schema, err := t.Schema(nil)
		if err != nil {
			return err
		}
		resolved, err := schema.Resolve(nil)
		if err != nil {
			return err
		}
		hints := &sdk.ToolAnnotations{ReadOnlyHint: t.Effect == operations.Reads, DestructiveHint: new(t.Effect == operations.Lands), OpenWorldHint: new(t.Effect == operations.Lands)}
		server.AddTool(&sdk.Tool{Name: t.Name, Description: t.Description, InputSchema: schema, Annotations: hints},
			func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
				result, failure := wire.Settle(call(ctx, t, dir, resolved, req))
				object := wire.Marshal(result)
				return &sdk.CallToolResult{
					Content: []sdk.Content{&sdk.TextContent{Text: string(object)}}, StructuredContent: json.RawMessage(object), IsError: failure != nil,
				}, nil
			})
	}
	return server.Run(interrupt.ForServer(ctx), &sdk.StdioTransport{})
}

// call opens the project afresh, as a command would.
func call(ctx context.Context, t operations.Operation, dir string, schema *jsonschema.Resolved, req *sdk.CallToolRequest) (result any, warnings []fault.Warning, err error) {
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
		return nil, nil, fault.New(fault.Usage, "the arguments do not fit the schema of %s: %v", t.Name, err).Try("git kitty help mcp")
	}
	p, err := project.Locate(dir)
	if err != nil {
		return nil, nil, err
	}
	defer p.Close()
	if err := t.Gate(p); err != nil {
		return nil, nil, err
	}
	s := store.New(p)
	s.Repo.SetContext(ctx)
	if token := req.Params.GetProgressToken(); token != nil {
		steps := 0.0
		s.Progress = func(step string) {
			steps++
			_ = req.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: steps, Message: step}) // the work goes on unheard
		}
	}
	result, err = t.Run(ctx, s, arguments)
	return result, s.Noted(), err
}
