// Package edithook has a coding agent ask git-kitty-hook before it writes a file.
// That holds for one turn, and changes none of the user's settings.
package edithook

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/programs"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/preset"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// Site is where an agent works.
type Site struct {
	CommonDir, Dir string
	// IsLane is set if Dir is a worktree of ours, which nobody else is working in.
	IsLane bool
}

// Hookup is what a turn needs for its agent to ask.
type Hookup struct {
	// Words go into its command line, and Env into its environment.
	Words string
	Env   []string
	// made is the files that are there for this turn alone.
	made []string
}

// Remove takes away what was put in the lane.
func (h Hookup) Remove() {
	for _, file := range h.made {
		_ = os.Remove(file) // git ignores what stays, and a folder that has other files must stay
	}
}

// Install returns an agent's Hookup. After an error the agent can work all the same, without one.
func Install(kind preset.Hook, site Site) (Hookup, error) {
	if kind == preset.NoHook {
		return Hookup{}, nil
	}
	program, err := programs.Find("git-kitty-hook")
	if err != nil {
		return Hookup{}, err
	}
	switch kind {
	case preset.ClaudeHook:
		settings := settingsFor("PreToolUse", "Edit|MultiEdit|Write|NotebookEdit", program)
		return Hookup{Words: text.Command("--settings", string(settings))}, nil
	case preset.GeminiHook:
		return inLane(site, ".gemini", settingsFor("BeforeTool", "^(write_file|replace)$", program))
	case preset.QwenHook:
		return inLane(site, ".qwen", settingsFor("PreToolUse", "^(write_file|edit)$", program))
	}
	return asPlugin(site, program)
}

// settingsFor returns settings in the form that Claude Code, Gemini CLI and Qwen Code share.
func settingsFor(event, tools, program string) []byte {
	type hook struct {
		Type    string `json:"type"`
		Command string `json:"command"`
	}
	type group struct {
		Matcher string `json:"matcher"`
		Hooks   []hook `json:"hooks"`
	}
	type settings struct {
		Hooks map[string][]group `json:"hooks"`
	}
	ask := hook{Type: "command", Command: text.Command(program, "pre-edit")}
	data, _ := json.Marshal(settings{Hooks: map[string][]group{event: {{Matcher: tools, Hooks: []hook{ask}}}}}) // it is all strings
	return data
}

// ignoreOurs hides both files from git. It also shows them to be ours, if a kill has left them.
const ignoreOurs = "# git kitty run keeps these here while an agent works.\n/.gitignore\n/settings.json*\n"

// inLane is for an agent that takes settings only from the user's home, or from the folder that it works in.
func inLane(site Site, folder string, settings []byte) (Hookup, error) {
	if !site.IsLane {
		return Hookup{}, nil
	}
	settingsFile, ignoreFile := path.Join(folder, "settings.json"), path.Join(folder, ".gitignore")
	full := func(name string) string { return filepath.Join(site.Dir, name) }
	ignored, err := files.ReadOptional(full(ignoreFile))
	if err != nil {
		return Hookup{}, err
	}
	isLeftOver := string(ignored) == ignoreOurs
	for _, name := range []string{settingsFile, ignoreFile} {
		if files.Exists(full(name)) && !isLeftOver {
			return Hookup{}, fmt.Errorf("the project has its own %s", name)
		}
	}
	if err := files.Write(site.Dir, ignoreFile, []byte(ignoreOurs)); err != nil {
		return Hookup{}, err
	}
	// Qwen keeps the original when it brings settings up to its own version.
	made := []string{full(settingsFile), full(settingsFile + ".orig"), full(ignoreFile), full(folder)}
	return Hookup{made: made}, files.Write(site.Dir, settingsFile, settings)
}

//go:embed opencode.js
var plugin []byte

// asPlugin is for OpenCode, which adds the settings in a variable to all others.
func asPlugin(site Site, program string) (Hookup, error) {
	const variable = "OPENCODE_CONFIG_CONTENT"
	if os.Getenv(variable) != "" {
		return Hookup{}, fmt.Errorf("%s is set already", variable)
	}
	name := path.Join(places.EditHooks, "opencode.js")
	if err := files.Write(site.CommonDir, name, plugin); err != nil {
		return Hookup{}, err
	}
	address := url.URL{Scheme: "file", Path: filepath.Join(site.CommonDir, name)}
	settings, err := json.Marshal(map[string][]string{"plugin": {address.String()}})
	return Hookup{Env: []string{variable + "=" + string(settings), "KITTY_HOOK=" + program}}, err
}
