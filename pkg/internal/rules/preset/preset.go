// Package preset says how to run each coding agent that run knows by name.
package preset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/rules/transcript"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// Preset is an agent's command line, and how to understand it. It reads its prompt on stdin.
type Preset struct {
	Command  string            `yaml:"command" json:"command,omitempty"`
	Args     string            `yaml:"args" json:"args,omitempty" jsonschema:"more words for the command, such as a model's name"`
	Resume   string            `yaml:"resume" json:"resume,omitempty" jsonschema:"the words that go on with the conversation $KITTY_CONVERSATION, or none"`
	Output   transcript.Format `yaml:"output" json:"output,omitempty" jsonschema:"text, claude, codex, gemini, opencode or qwen"`
	EditHook Hook              `yaml:"edit_hook" json:"edit_hook,omitempty" jsonschema:"none, claude, gemini, opencode or qwen"`
	// Allows says what the command lets the agent do.
	Allows string `yaml:"-" json:"-"`
}

// Hook is the way in which an agent is told to ask before an edit.
type Hook string

// The hooks.
const (
	NoHook       Hook = none
	ClaudeHook   Hook = "claude"
	GeminiHook   Hook = "gemini"
	OpenCodeHook Hook = "opencode"
	QwenHook     Hook = "qwen"
)

// none takes away what a built-in preset has.
const none = "none"

const anyTool = "use any of its tools, and run any command as you, without asking"

var builtIn = map[string]Preset{
	"claude": {
		Command:  "claude -p --permission-mode acceptEdits --allowedTools Bash --output-format stream-json --verbose",
		Resume:   `--resume "$KITTY_CONVERSATION"`,
		Output:   transcript.Claude,
		EditHook: ClaudeHook,
		Allows:   "edit files in its worktree, and run any command as you, without asking",
	},
	"codex": {
		// Its sandbox would keep it from recording a verdict, and a login shell may lose the way to git kitty.
		Command: "codex exec --sandbox danger-full-access --json -c allow_login_shell=false",
		Resume:  `resume "$KITTY_CONVERSATION" -`,
		Output:  transcript.Codex,
		Allows:  "edit any file, and run any command as you, with no sandbox and without asking",
	},
	"gemini": {
		// With --skip-trust it would read the worktree's settings, which have the hook, before it trusts them.
		Command:  "GEMINI_CLI_TRUST_WORKSPACE=true gemini --approval-mode=yolo -o stream-json",
		Resume:   `--resume "$KITTY_CONVERSATION"`,
		Output:   transcript.Gemini,
		EditHook: GeminiHook,
		Allows:   "trust its worktree, " + anyTool,
	},
	"opencode": {
		Command:  "opencode run --auto --format json",
		Resume:   `--session "$KITTY_CONVERSATION"`,
		Output:   transcript.OpenCode,
		EditHook: OpenCodeHook,
		Allows:   anyTool + ", but for what your settings deny",
	},
	"qwen": {
		Command:  "qwen --approval-mode=yolo -o stream-json",
		Resume:   `--resume "$KITTY_CONVERSATION"`,
		Output:   transcript.Qwen,
		EditHook: QwenHook,
		Allows:   anyTool,
	},
}

// Table is the presets of a config, by name.
type Table map[string]Preset

// Names returns its names and the built-in ones.
func (t Table) Names() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(builtIn)), maps.Keys(t))
	slices.Sort(names)
	return slices.Compact(names)
}

// Find returns a preset. Each key that the table gives it replaces the built-in one.
func (t Table) Find(name string) (Preset, error) {
	if !slices.Contains(t.Names(), name) {
		return Preset{}, fmt.Errorf("there is no preset %q, only %s", name, text.List(t.Names()))
	}
	own, base := t[name], builtIn[name]
	p := Preset{
		Command:  cmp.Or(strings.TrimSpace(own.Command), base.Command),
		Args:     strings.TrimSpace(own.Args),
		Resume:   cmp.Or(strings.TrimSpace(own.Resume), base.Resume, none),
		Output:   cmp.Or(own.Output, base.Output, transcript.Text),
		EditHook: cmp.Or(own.EditHook, base.EditHook, NoHook),
	}
	if own.Command == "" {
		p.Allows = base.Allows
	}
	return p, p.check(name)
}

func (p Preset) check(name string) error {
	hooks := []Hook{NoHook, ClaudeHook, GeminiHook, OpenCodeHook, QwenHook}
	switch {
	case p.Command == "":
		return fmt.Errorf("run.presets.%s has no command", name)
	case !slices.Contains(transcript.Formats(), p.Output):
		return fmt.Errorf("run.presets.%s.output is %q; it must be one of %s", name, p.Output, text.List(transcript.Formats()))
	case !slices.Contains(hooks, p.EditHook):
		return fmt.Errorf("run.presets.%s.edit_hook is %q; it must be one of %s", name, p.EditHook, text.List(hooks))
	}
	return nil
}

// Plain returns what runs a command line as it is.
func Plain(line string) Preset {
	return Preset{Command: line, Resume: none, Output: transcript.Text, EditHook: NoHook}
}

// CanResume reports whether a later turn can go on with an earlier one's conversation.
func (p Preset) CanResume() bool { return p.Resume != none }

// Line returns the line for sh. hookWords is what the edit hook adds to it.
func (p Preset) Line(hookWords string, resumes bool) string {
	words := []string{p.Command, hookWords, p.Args}
	if resumes {
		words = append(words, p.Resume)
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}
