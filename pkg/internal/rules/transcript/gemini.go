package transcript

import (
	"net/http"
	"regexp"
	"strings"
)

// geminiEvent is a line of Gemini CLI's stream-json.
type geminiEvent struct {
	Type       string    `json:"type"`
	Session    string    `json:"session_id"`
	Role       string    `json:"role"`
	Content    string    `json:"content"`
	Message    string    `json:"message"`
	Tool       string    `json:"tool_name"`
	Parameters toolInput `json:"parameters"`
	Status     string    `json:"status"`
	Error      struct {
		Type    string `json:"type"`
		Message string `json:"message"`
	} `json:"error"`
	Stats struct {
		Input  int64 `json:"input_tokens"`
		Output int64 `json:"output_tokens"`
	} `json:"stats"`
}

// geminiStatus is in the API's own JSON, where Gemini quotes that.
var geminiStatus = regexp.MustCompile(`\\?"code\\?": ?(\d{3})\b`)

func (r *Reader) readGemini(e geminiEvent) {
	if e.Type == "message" && e.Role == "assistant" {
		r.sayPiece(e.Content)
		return
	}
	r.Flush()
	r.pieces = ""
	switch {
	case e.Type == "init":
		r.Conversation = e.Session
	case e.Type == "tool_use":
		r.showCall(e.Tool, e.Parameters)
	case e.Type == "tool_result" && e.Status == "error":
		r.showTrouble(e.Error.Message)
	case e.Type == "error":
		r.showTrouble(e.Message)
	case e.Type == "result":
		r.readGeminiResult(e)
	}
}

// sayPiece takes in some of a message, and shows the lines of it that are whole.
func (r *Reader) sayPiece(piece string) {
	r.pieces += piece
	r.LastWords = strings.TrimSpace(r.pieces)
	r.unfinished += piece
	whole := strings.LastIndex(r.unfinished, "\n") + 1
	r.show(r.unfinished[:whole])
	r.unfinished = r.unfinished[whole:]
}

func (r *Reader) readGeminiResult(e geminiEvent) {
	r.Usage.Input = e.Stats.Input
	r.Usage.Output = e.Stats.Output
	switch {
	case e.Status != "error":
	case e.Error.Type == "RetryableQuotaError":
		r.fail(e.Error.Message, http.StatusTooManyRequests)
	default:
		r.fail(e.Error.Message, statusIn(e.Error.Message, geminiStatus))
	}
}
