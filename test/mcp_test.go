package test

import (
	"context"
	"encoding/json"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// startMCP returns a client from another project than the SDK that the server is built on.
func startMCP(t *testing.T, r sandbox.Repo) *client.Client {
	t.Helper()
	c, err := client.NewStdioMCPClientWithOptions("git", nil, []string{"kitty", "mcp"},
		transport.WithCommandFunc(func(_ context.Context, name string, _, args []string) (*exec.Cmd, error) {
			return r.Command(name, args...), nil
		}))
	r.OK(err)
	t.Cleanup(func() { _ = c.Close() }) // the server may have ended first
	r.OK(c.Start(context.Background()))
	_, err = c.Initialize(context.Background(), mcp.InitializeRequest{})
	r.OK(err)
	return c
}

func TestALongCallThroughMCPKeepsReporting(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	heard := r.Path("../heard")
	r.Commit(".kittify/config.yaml", "merge: {test_command: 'until [ -e "+heard+" ]; do sleep 0.1; done', test_timeout_minutes: 1}\n")
	task := r.Must("task", "Add a file")
	r.In(task.Get("workspace_path")).Commit("a.txt", "a\n")

	// The tests end only once the client has heard of them twice.
	c := startMCP(t, r)
	var reports atomic.Int32
	c.OnNotification(func(n mcp.JSONRPCNotification) {
		message, _ := n.Params.AdditionalFields["message"].(string)
		if strings.HasPrefix(message, "running until") && reports.Add(1) == 2 {
			r.Write("../heard", "")
		}
	})
	arguments := map[string]string{"mission": task.Get("mission_slug")}
	result, err := c.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "land", Arguments: arguments, Meta: &mcp.Meta{ProgressToken: "p"}}})
	r.OK(err)
	equal(t, mcp.GetTextFromContent(result.Content[0])+" is an error", result.IsError, false)
}

func TestAMissionThroughMCP(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	c := startMCP(t, r)

	listed, err := c.ListTools(t.Context(), mcp.ListToolsRequest{})
	r.OK(err)
	var readOnly []string
	outputs := map[string]*jsonschema.Resolved{}
	for _, tool := range listed.Tools {
		input, err := json.Marshal(tool.InputSchema)
		r.OK(err)
		equal(t, tool.Name+" has a key with two types", strings.Contains(string(input), `"type":[`), false)
		equal(t, tool.Name+" lists the lanes", strings.Contains(string(input), `"enum":["planned"`), tool.Name == "move")
		outputs[tool.Name] = outputSchemaOf(r, tool)
		if *tool.Annotations.ReadOnlyHint {
			readOnly = append(readOnly, tool.Name)
		}
	}
	equal(t, "the read-only tools", strings.Join(readOnly, " "), "accept check conflicts diff merge_dry_run mission_list next output status submit_dry_run why")

	// call holds a tool's answer to the schema of its command.
	call := func(tool, command, arguments string) sandbox.Reply {
		t.Helper()
		result, err := c.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}})
		r.OK(err)
		r.OK(outputs[tool].Validate(result.StructuredContent))
		out := sandbox.Result{Stdout: mcp.GetTextFromContent(result.Content[0])}
		if result.IsError {
			if out.Exit = 1; strings.Contains(out.Stdout, `"USAGE"`) {
				out.Exit = 2
			}
		}
		reply := r.Reply(strings.Fields(command), out)
		equal(t, "the structured content", sandbox.Reply{Value: result.StructuredContent}.Get("warnings"), reply.Get("warnings"))
		if tool == "implement" && !result.IsError {
			equal(t, "the prompt follows", strings.HasPrefix(mcp.GetTextFromContent(result.Content[1]), "# Implement WP0"), true)
		}
		return reply
	}
	created := call("mission_create", "mission create x", `{"name": "login"}`)
	m := sandbox.Mission{Repo: r, Slug: created.Get("mission_slug")}
	m.WriteWP("WP01 +T001")
	m.WriteWP("WP02 <WP01")
	equal(t, "the lanes", call("finalize", "finalize", `{"mission": "login"}`).Get("lanes.*.wp_ids"), "[[WP01],[WP02]]")

	timeless := func(r sandbox.Reply) string { return strings.Replace(r.Stdout, r.Get("timestamp"), "", 1) }
	before := r.Everything()
	for _, same := range [][3]string{
		{"status", "status --mission login", `{"mission": "login"}`},
		{"status", "status", `null`},
		{"status", "status --mission login", `{"mission": "login", "wp": null}`},
		{"merge_dry_run", "merge --mission login --dry-run", `{"mission": "login"}`},
		{"check", "check HEAD~1..HEAD", `{"range": "HEAD~1..HEAD"}`},
		{"mission_list", "mission list", `{}`},
		{"next", "next --mission login", `{"mission": "login"}`},
		{"accept", "accept --mission login", `{"mission": "login"}`},
		{"why", "why README.md", `{"path": "README.md"}`},
		{"status", "status --mission logn", `{"mission": "logn"}`},
		{"implement", "implement WP02 --mission login", `{"mission": "login", "wp": "WP02"}`},
		{"merge", "merge --mission login", `{"mission": "login"}`},
	} {
		equal(t, same[1], timeless(call(same[0], same[1], same[2])), timeless(r.Kitty(strings.Fields(same[1])...)))
	}
	for _, arguments := range []string{`{"mission": "login"}`, `{"to": 3}`, `{"to": "blocked", "forse": true}`} {
		equal(t, "a move with "+arguments, call("move", "move --to x", arguments).Get("error_code"), "USAGE")
	}
	equal(t, "nothing changed", r.Everything() == before, true)

	for _, code := range []string{"WP01", "WP02"} {
		started := call("implement", "implement", `{"mission": "login", "next": true, "agent": "a1"}`)
		as := `{"context": "` + started.Get("token") + `", "agent": "a1", `
		r.In(started.Get("workspace_path")).Write(code+".txt", code)
		call("own_add", "own add x", as+`"patterns": ["`+code+`.txt"]}`)
		call("commit", "commit -m x", as+`"message": "Add a file"}`)
		if code == "WP01" {
			equal(t, "an early hand-in", call("move", "move --to x", as+`"to": "for_review"}`).Get("error_code"), "SUBTASKS_PENDING")
			call("mark", "mark T001", as+`"subtasks": ["T001"]}`)
		}
		call("move", "move --to x", as+`"to": "for_review"}`)
		call("review", "review", as+`"approve": true}`)
	}
	equal(t, "what landed", call("merge", "merge", `{"mission": "login"}`).Get("merged_wps"), "[WP01,WP02]")
	equal(t, "the file", r.Read("WP02.txt"), "WP02")
	equal(t, "a report", call("next_report", "next", `{"mission": "login", "agent": "a1", "result": "success"}`).Get("mission_slug"), m.Slug)
}

func outputSchemaOf(r sandbox.Repo, tool mcp.Tool) *jsonschema.Resolved {
	data, err := json.Marshal(tool.OutputSchema)
	r.OK(err)
	var output jsonschema.Schema
	r.OK(json.Unmarshal(data, &output))
	resolved, err := output.Resolve(nil)
	r.OK(err)
	return resolved
}
