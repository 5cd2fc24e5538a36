package transcript

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

// claudeEvent is a line of Claude Code's stream-json, which Qwen Code's follows.
type claudeEvent struct {
	Type    string `json:"type"`
	Subtype string `json:"subtype"`
	Session string `json:"session_id"`
	Message struct {
		Content []claudeBlock `json:"content"`
	} `json:"message"`

	IsError bool     `json:"is_error"`
	Result  string   `json:"result"`
	Errors  []string `json:"errors"`
	Status  int      `json:"api_error_status"`
	// Error is the name of a kind in Claude's events, and an object with a message in Qwen's.
	Error   json.RawMessage `json:"error"`
	Attempt int             `json:"attempt"`

	Cost  float64 `json:"total_cost_usd"`
	Usage struct {
		Input      int64 `json:"input_tokens"`
		CacheWrite int64 `json:"cache_creation_input_tokens"`
		CacheRead  int64 `json:"cache_read_input_tokens"`
		Output     int64 `json:"output_tokens"`
	} `json:"usage"`
}

type claudeBlock struct {
	Type    string    `json:"type"`
	Text    string    `json:"text"`
	Name    string    `json:"name"`
	Input   toolInput `json:"input"`
	IsError bool      `json:"is_error"`
	Content string    `json:"content"`
}

func (r *Reader) readClaude(e claudeEvent) {
	r.Conversation = cmp.Or(e.Session, r.Conversation)
	switch {
	case e.Type == "result":
		r.readClaudeResult(e)
	case e.Subtype == "api_retry":
		r.showTrouble(fmt.Sprintf("%s; retry %d", decode[string](e.Error), e.Attempt))
	case e.Type == "assistant":
		r.errorKind = decode[string](e.Error)
	}
	for _, block := range e.Message.Content {
		switch {
		case block.Type == "text" && e.Type == "assistant" && r.errorKind == "":
			r.say(block.Text)
		case block.Type == "tool_use":
			r.showCall(block.Name, block.Input)
		case block.IsError:
			r.showTrouble(block.Content)
		}
	}
}

var (
	qwenStatus = regexp.MustCompile(`^\[API Error: (\d{3}) `)

	statusOfKind = map[string]int{
		"rate_limit":   http.StatusTooManyRequests,
		"overloaded":   http.StatusServiceUnavailable,
		"server_error": http.StatusInternalServerError,
	}
)

func (r *Reader) readClaudeResult(e claudeEvent) {
	r.Usage.Cost = e.Cost
	r.Usage.Output = e.Usage.Output
	r.Usage.Input = e.Usage.Input
	if r.Format == Claude { // Qwen's count has these already
		r.Usage.Input += e.Usage.CacheWrite + e.Usage.CacheRead
	}
	if !e.IsError {
		r.Failure = nil
		if strings.TrimSpace(e.Result) != r.LastWords {
			r.say(e.Result)
		}
		return
	}
	message := decode[struct{ Message string }](e.Error).Message
	words := cmp.Or(message, e.Result, strings.Join(e.Errors, "\n"), e.Subtype)
	r.fail(words, cmp.Or(e.Status, statusOfKind[r.errorKind], statusIn(message, qwenStatus)))
}
