// Package mcp offers the operations as tools of the Model Context Protocol.
package mcp

import (
	"context"
	"encoding/json"
	"maps"
	"os"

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
A result that names a prompt_file is followed by that file's text.
To be led: call next, do what its prompt says, and call next_report. To take one work package: call implement,
commit in its workspace_path, and call move with to=for_review, passing its token as context. Give the same agent name
in every call. A failure has an error_code, and a hint that is a shell command.`

// Serve answers one client on stdin and stdout, about the repository that dir is in.
func Serve(ctx context.Context, dir, version string) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "git-kitty", Version: version}, &sdk.ServerOptions{Instructions: instructions})
	for _, o := range operations.All(dir) {
		if err := addTool(server, o, dir); err != nil {
			return err
		}
	}
	return server.Run(interrupt.ForServer(ctx), &sdk.StdioTransport{})
}

func addTool(server *sdk.Server, o operations.Operation, dir string) error {
	tool, err := describe(o)
	if err != nil {
		return err
	}
	// This is wider than the tool's schema, which lists only the usual spelling of each choice.
	taken, err := o.Schema(nil)
	if err != nil {
		return err
	}
	resolved, err := taken.Resolve(nil)
	if err != nil {
		return err
	}
	server.AddTool(tool, func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		result, failure := wire.Settle(call(ctx, o, dir, resolved, req))
		object := wire.Marshal(result)
		content := []sdk.Content{&sdk.TextContent{Text: string(object)}}
		if prompt := promptOf(object); prompt != "" {
			content = append(content, &sdk.TextContent{Text: prompt})
		}
		return &sdk.CallToolResult{Content: content, StructuredContent: json.RawMessage(object), IsError: failure != nil}, nil
	})
	return nil
}

// promptOf returns the text of the prompt that a result names, or "". Some agents may not read that file themselves.
func promptOf(object []byte) string {
	var named struct {
		File string `json:"prompt_file"`
	}
	if json.Unmarshal(object, &named) != nil || named.File == "" {
		return ""
	}
	prompt, _ := os.ReadFile(named.File) // the result still names it
	return string(prompt)
}

// checkArguments returns them as JSON, without those that are null. Models send null for a key that they mean to leave out.
func checkArguments(schema *jsonschema.Resolved, arguments json.RawMessage) ([]byte, error) {
	given := map[string]any{}
	hasAny := len(arguments) > 0 && string(arguments) != "null"
	if hasAny {
		if err := json.Unmarshal(arguments, &given); err != nil {
			return nil, err
		}
	}
	maps.DeleteFunc(given, func(_ string, value any) bool { return value == nil })
	if err := schema.Validate(given); err != nil {
		return nil, err
	}
	return json.Marshal(given)
}

// call opens the project afresh, as a command would.
func call(ctx context.Context, t operations.Operation, dir string, schema *jsonschema.Resolved, req *sdk.CallToolRequest) (result any, warnings []fault.Warning, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fault.Bug(p)
		}
	}()
	arguments, err := checkArguments(schema, req.Params.Arguments)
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
	report, stop := reportProgress(ctx, req)
	defer stop()
	s.Progress = report
	result, err = t.Run(ctx, s, arguments)
	return result, s.Noted(), err
}
