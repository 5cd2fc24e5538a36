// Package agents gives each coding agent its slash commands. They are shims:
// each runs one git kitty command, and the instructions come from that.
package agents

import (
	"path"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
)

// Agent is a coding agent, and where it looks for a project's commands.
type Agent struct {
	Key  string `json:"key"`
	Name string `json:"name"`
	Dir  string `json:"folder"`

	// suffix follows a command's name in its path.
	suffix string
	// arguments is the agent's placeholder for what the user typed, or "" if it has none.
	arguments string
}

const (
	markdown = ".md"
	toml     = ".toml"
	skill    = "/SKILL.md"
	dollar   = "$ARGUMENTS"
	skills   = ".agents/skills"
)

// Registry returns the agents that we know.
func Registry() []Agent {
	return []Agent{
		{"antigravity", "Google Antigravity", ".agent/workflows", markdown, ""},
		{"auggie", "Auggie", ".augment/commands", markdown, dollar},
		{"claude", "Claude Code", ".claude/commands", markdown, dollar},
		{"codex", "Codex", skills, skill, ""},
		{"copilot", "GitHub Copilot", ".github/prompts", ".prompt.md", ""},
		{"cursor", "Cursor", ".cursor/commands", markdown, ""},
		{"gemini", "Gemini CLI", ".gemini/commands", toml, "{{args}}"},
		{"kilocode", "Kilo Code", ".kilo/commands", markdown, ""},
		{"kiro", "Kiro", ".kiro/prompts", markdown, ""},
		{"letta", "Letta Code", skills, skill, ""},
		{"opencode", "OpenCode", ".opencode/command", markdown, dollar},
		{"pi", "Pi", skills, skill, ""},
		{"q", "Amazon Q", ".amazonq/prompts", markdown, ""},
		{"qwen", "Qwen Code", ".qwen/commands", markdown, "{{args}}"},
		{"roo", "Roo Code", ".roo/commands", markdown, ""},
		{"vibe", "Mistral Vibe", skills, skill, ""},
		{"windsurf", "Windsurf", ".windsurf/workflows", markdown, ""},
	}
}

// command is a slash command.
type command struct{ name, runs, description string }

// allowed is the allowlist: a command that is not here gets no shim. That keeps
// out those that look after the project, such as doctor and materialize.
var allowed = []command{
	{"specify", "prompt specify", "Start a mission, and write its spec"},
	{"research", "prompt research", "Find out what a mission's plan depends on"},
	{"plan", "prompt plan", "Write a mission's technical plan"},
	{"tasks", "prompt tasks", "Cut a mission into work packages"},
	{"tasks-outline", "prompt tasks-outline", "Outline a mission's work packages"},
	{"tasks-packages", "prompt tasks-packages", "Write a file for each outlined work package"},
	{"tasks-finalize", "finalize", "Check a mission's work packages, and make them its plan"},
	{"analyze", "prompt analyze", "Check a mission's spec, plan and work packages against each other"},
	{"implement", "agent workflow implement", "Claim a work package, and build it"},
	{"review", "agent workflow review", "Review a work package"},
	{"accept", "accept", "List what stands between a mission and landing"},
	{"merge", "merge", "Land a mission's approved work"},
	{"next", "next", "Say what a mission needs next"},
	{"status", "status", "Show the board"},
	{"dashboard", "dashboard", "Serve the dashboard"},
	{"charter", "prompt charter", "Write the project's rules"},
}

// Path returns the repository path of one of the agent's commands.
func (a Agent) Path(command string) string { return path.Join(a.Dir, a.nameOf(command)+a.suffix) }

// nameOf keeps the name that Spec Kitty gave a command, but for a skill, whose name may have no dot.
func (a Agent) nameOf(command string) string {
	if a.suffix == skill {
		return "spec-kitty-" + command
	}
	return "spec-kitty." + command
}

// Paths returns Path, and then where Spec Kitty and earlier releases put the command, if that was elsewhere.
func (a Agent) Paths(command string) []string {
	former := path.Join(a.Dir, "spec-kitty."+command+a.suffix)
	switch a.Key {
	case "kilocode":
		former = ".kilocode/workflows/spec-kitty." + command + markdown
	case "qwen":
		former = ".qwen/commands/spec-kitty." + command + toml
	}
	return slices.Compact([]string{a.Path(command), former})
}

// Lookup returns the agents with the given keys.
func Lookup(keys []string) ([]Agent, error) {
	var found []Agent
	var known []string
	for _, a := range Registry() {
		known = append(known, a.Key)
	}
	for _, key := range keys {
		i := slices.Index(known, strings.ToLower(strings.TrimSpace(key)))
		if i < 0 {
			return nil, fault.New(fault.Usage, "%q is not an agent; they are %s", key, strings.Join(known, ", ")).Try("git kitty agents list").Suggest(key, known)
		}
		if !slices.Contains(found, Registry()[i]) {
			found = append(found, Registry()[i])
		}
	}
	return found, nil
}
