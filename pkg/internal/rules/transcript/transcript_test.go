package transcript

import (
	"reflect"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/pkg/internal/rules/usage"
)

// make test-agents holds these shapes to the real programs.
func TestATurnThatEndsWell(t *testing.T) {
	t.Parallel()
	for format, output := range map[Format]string{
		Claude: `{"type":"system","subtype":"init","session_id":"s1"}
{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Bash","input":{"command":"ls\n-l"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","content":[{"type":"text","text":"a"}]}]}}
{"type":"assistant","message":{"content":[{"type":"text","text":"All done."}]}}
{"type":"result","result":"All done.","usage":{"input_tokens":10,"cache_read_input_tokens":90,"output_tokens":5}}`,
		Qwen: `{"type":"assistant","session_id":"s1","message":{"content":[{"type":"tool_use","name":"run_shell_command","input":{"command":"ls -l"}}]}}
{"type":"result","result":"All done.","usage":{"input_tokens":100,"cache_read_input_tokens":90,"output_tokens":5}}`,
		Codex: `{"type":"thread.started","thread_id":"s1"}
{"type":"item.started","item":{"type":"command_execution","command":"ls -l","exit_code":null}}
{"type":"item.completed","item":{"type":"command_execution","command":"ls -l","exit_code":0}}
{"type":"item.completed","item":{"type":"agent_message","text":"All done."}}
{"type":"turn.completed","usage":{"input_tokens":100,"output_tokens":5}}`,
		Gemini: `{"type":"init","session_id":"s1"}
{"type":"message","role":"user","content":"The prompt"}
{"type":"tool_use","tool_name":"run_shell_command","parameters":{"command":"ls -l"}}
{"type":"message","role":"assistant","content":"All "}
{"type":"message","role":"assistant","content":"done."}
{"type":"result","status":"success","stats":{"input_tokens":100,"output_tokens":5}}`,
		OpenCode: `{"type":"tool_use","sessionID":"s1","part":{"tool":"bash","state":{"input":{"command":"ls -l"}}}}
{"type":"step_finish","part":{"tokens":{"input":40,"output":2,"cache":{"read":10}}}}
{"type":"text","part":{"text":"All done."}}
{"type":"step_finish","part":{"tokens":{"input":50,"output":2,"reasoning":1}}}`,
	} {
		lines, got := (&Reader{Format: format}).ReadAll([]byte("\x1b[33mA warning\x1b[0m\r\n" + output))
		want := Summary{Conversation: "s1", Usage: usage.Usage{Input: 100, Output: 5}, LastWords: "All done.", Acted: true}
		if !reflect.DeepEqual(got, want) || strings.Join(lines, "|") != "A warning|$ ls -l|All done." {
			t.Errorf("%s: got %+v and %q", format, got, lines)
		}
	}
}

func TestErrors(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		format    Format
		output    string
		words     string
		isPassing bool
	}{
		{format: Claude, output: `{"type":"result","is_error":true,"api_error_status":401,"result":"Bad key"}`, words: "Bad key"},
		{format: Claude, output: `{"type":"assistant","error":"rate_limit"}` + "\n" + `{"type":"result","is_error":true,"result":"Wait"}`, words: "Wait", isPassing: true},
		{format: Qwen, output: `{"type":"result","is_error":true,"error":{"message":"[API Error: 503 Busy]"}}`, words: "[API Error: 503 Busy]", isPassing: true},
		{format: Codex, output: `{"type":"turn.failed","error":{"message":"exceeded retry limit, last status: 429"}}`, words: "exceeded retry limit, last status: 429", isPassing: true},
		{format: Codex, output: `{"type":"turn.failed","error":{"message":"it has 500 lines"}}`, words: "it has 500 lines"},
		{format: Gemini, output: `{"type":"result","status":"error","error":{"type":"RetryableQuotaError","message":"Quota"}}`, words: "Quota", isPassing: true},
		{format: Gemini, output: `{"type":"result","status":"error","error":{"type":"Error"}}`, words: "it gave no reason"},
		{format: OpenCode, output: `{"type":"error","error":{"name":"APIError","data":{"message":"Pay","statusCode":402}}}`, words: "Pay"},
		// These have not failed.
		{format: Codex, output: `{"type":"error","message":"Reconnecting"}`},
		{format: Text, output: `{"type":"result","is_error":true}`},
	} {
		_, got := (&Reader{Format: c.format}).ReadAll([]byte(c.output))
		switch {
		case (got.Failure != nil) != (c.words != ""):
			t.Errorf("%s: got %+v", c.output, got.Failure)
		case got.Failure != nil && (got.Failure.Words != c.words || got.Failure.IsPassing() != c.isPassing):
			t.Errorf("%s: got %+v", c.output, got.Failure)
		}
	}
}

func TestSpentInAResumedConversation(t *testing.T) {
	t.Parallel()
	earlier, reported := usage.Usage{Input: 100, Output: 10, Cost: 1}, usage.Usage{Input: 300, Output: 30, Cost: 3}
	for _, c := range []struct {
		format Format
		said   Summary
		want   usage.Usage
	}{
		{format: Claude, said: Summary{Usage: reported}, want: usage.Usage{Input: 300, Output: 30, Cost: 2}},
		{format: Codex, said: Summary{Usage: reported}, want: usage.Usage{Input: 200, Output: 20, Cost: 3}},
		{format: Gemini, said: Summary{Usage: reported}, want: reported},
		{format: Qwen, said: Summary{Usage: earlier}, want: earlier},
		{format: Qwen, said: Summary{Usage: earlier, Failure: &Failure{}}, want: usage.Usage{Cost: 1}},
	} {
		if got := c.said.Spent(c.format, earlier); got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.format, got, c.want)
		}
	}
}
