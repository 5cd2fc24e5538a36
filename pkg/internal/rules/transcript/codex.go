package transcript

import (
	"fmt"
	"regexp"
)

// codexEvent is a line of codex exec --json.
type codexEvent struct {
	Type    string    `json:"type"`
	Thread  string    `json:"thread_id"`
	Message string    `json:"message"`
	Item    codexItem `json:"item"`
	Error   struct {
		Message string `json:"message"`
	} `json:"error"`
	Usage struct {
		Input  int64 `json:"input_tokens"`
		Output int64 `json:"output_tokens"`
	} `json:"usage"`
}

type codexItem struct {
	Type     string      `json:"type"`
	Text     string      `json:"text"`
	Message  string      `json:"message"`
	Command  string      `json:"command"`
	ExitCode int         `json:"exit_code"`
	Tool     string      `json:"tool"`
	Changes  []toolInput `json:"changes"`
}

var codexStatus = regexp.MustCompile(`(?:unexpected status|last status:) (\d{3})\b`)

func (r *Reader) readCodex(e codexEvent) {
	switch e.Type {
	case "thread.started":
		r.Conversation = e.Thread
	case "item.started":
		r.beginCodexItem(e.Item)
	case "item.completed":
		r.endCodexItem(e.Item)
	case "error": // it tries again after most of these
		r.showTrouble(e.Message)
	case "turn.failed":
		r.fail(e.Error.Message, statusIn(e.Error.Message, codexStatus))
	case "turn.completed":
		r.Usage.Input = e.Usage.Input
		r.Usage.Output = e.Usage.Output
	}
}

func (r *Reader) beginCodexItem(item codexItem) {
	if item.Command != "" || item.Tool != "" {
		r.showCall(item.Tool, toolInput{Command: item.Command})
	}
}

func (r *Reader) endCodexItem(item codexItem) {
	switch {
	case item.Type == "agent_message":
		r.say(item.Text)
	case item.Type == "error":
		r.showTrouble(item.Message)
	case item.ExitCode != 0:
		r.showTrouble(fmt.Sprintf("exit status %d", item.ExitCode))
	}
	for _, change := range item.Changes {
		r.showCall("edit", change)
	}
}
