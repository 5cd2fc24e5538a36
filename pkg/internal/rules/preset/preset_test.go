package preset

import (
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	t.Parallel()
	table := Table{
		"opencode": {Args: "--model big\n"},
		"qwen":     {Command: "my-qwen", Resume: none},
		"mine":     {Command: "agent"},
		"empty":    {Args: "--fast"},
		"hooked":   {Command: "agent", EditHook: "vim"},
	}
	for _, c := range []struct {
		name, line, refusal string
		saysWhatItAllows    bool
	}{
		{name: "opencode", line: `opencode run --auto --format json --hook --model big --session "$KITTY_CONVERSATION"`, saysWhatItAllows: true},
		{name: "qwen", line: "my-qwen --hook"},
		{name: "mine", line: "agent --hook"},
		{name: "empty", refusal: "has no command"},
		{name: "hooked", refusal: "edit_hook"},
		{name: "other", refusal: "only claude, codex, empty"},
	} {
		p, err := table.Find(c.name)
		switch {
		case c.refusal != "" && (err == nil || !strings.Contains(err.Error(), c.refusal)):
			t.Errorf("%s: got %v, want %q", c.name, err, c.refusal)
		case c.refusal != "":
		case err != nil, p.Line("--hook", p.CanResume()) != c.line, (p.Allows != "") != c.saysWhatItAllows:
			t.Errorf("%s: got %+v, %v", c.name, p, err)
		}
	}
}
