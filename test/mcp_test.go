package test

import (
	"context"
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// The client is from another project than the SDK that the server is built on.
func TestAMissionThroughMCP(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	c, err := client.NewStdioMCPClientWithOptions("git", nil, []string{"kitty", "mcp"},
		transport.WithCommandFunc(func(_ context.Context, name string, _, args []string) (*exec.Cmd, error) {
			return r.Command(name, args...), nil
		}))
	r.OK(err)
	defer c.Close()
	_, err = c.Initialize(t.Context(), mcp.InitializeRequest{})
	r.OK(err)

	listed, err := c.ListTools(t.Context(), mcp.ListToolsRequest{})
	r.OK(err)
	var readOnly []string
	for _, tool := range listed.Tools {
		if *tool.Annotations.ReadOnlyHint {
			readOnly = append(readOnly, tool.Name)
		}
	}
	equal(t, "the read-only tools", strings.Join(readOnly, " "), "accept conflicts diff mission_list next status why")

	// call holds a tool's answer to the schema of its command.
	call := func(tool, command, arguments string) sandbox.Reply {
		t.Helper()
		result, err := c.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}})
		r.OK(err)
		out := sandbox.Result{Stdout: mcp.GetTextFromContent(result.Content[0])}
		if result.IsError {
			if out.Exit = 1; strings.Contains(out.Stdout, `"USAGE"`) {
				out.Exit = 2
			}
		}
		reply := r.Reply(strings.Fields(command), out)
		equal(t, "the structured content", sandbox.Reply{Value: result.StructuredContent}.Get("warnings"), reply.Get("warnings"))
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
