package transcript

import (
	"cmp"

	"github.com/git-kitty/git-kitty/pkg/internal/rules/usage"
)

// openCodeEvent is a line of opencode run --format json.
type openCodeEvent struct {
	Type    string       `json:"type"`
	Session string       `json:"sessionID"`
	Part    openCodePart `json:"part"`
	Error   struct {
		Name string `json:"name"`
		Data struct {
			Message string `json:"message"`
			Status  int    `json:"statusCode"`
		} `json:"data"`
	} `json:"error"`
}

type openCodePart struct {
	Text  string `json:"text"`
	Tool  string `json:"tool"`
	State struct {
		Input toolInput `json:"input"`
		Error string    `json:"error"`
	} `json:"state"`
	Cost   float64 `json:"cost"`
	Tokens struct {
		Input     int64 `json:"input"`
		Output    int64 `json:"output"`
		Reasoning int64 `json:"reasoning"`
		Cache     struct {
			Read  int64 `json:"read"`
			Write int64 `json:"write"`
		} `json:"cache"`
	} `json:"tokens"`
}

func (r *Reader) readOpenCode(e openCodeEvent) {
	r.Conversation = cmp.Or(r.Conversation, e.Session)
	part := e.Part
	switch e.Type {
	case "text":
		r.say(part.Text)
	case "tool_use":
		r.showCall(part.Tool, part.State.Input)
		if part.State.Error != "" {
			r.showTrouble(part.State.Error)
		}
	case "step_finish":
		r.Usage = r.Usage.Plus(usage.Usage{
			Input:  part.Tokens.Input + part.Tokens.Cache.Read + part.Tokens.Cache.Write,
			Output: part.Tokens.Output + part.Tokens.Reasoning,
			Cost:   part.Cost,
		})
	case "error":
		r.fail(cmp.Or(e.Error.Data.Message, e.Error.Name), e.Error.Data.Status)
	}
}
