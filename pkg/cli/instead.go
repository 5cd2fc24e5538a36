package cli

import (
	"path"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
)

// substitute is what to use for some of Spec Kitty's commands or flags that git kitty lacks.
type substitute struct {
	// spellings are the first words of a command line, of which the last may be a flag anywhere in it.
	spellings []string
	why, hint string
}

var substitutes = []substitute{
	{[]string{"specify", "intake"}, "a mission starts with mission create, and its spec.md takes any brief", "git kitty help mission create"},
	{[]string{"plan"}, "mission setup-plan writes the outline of plan.md", "git kitty help mission setup-plan"},
	{[]string{"tasks", "agent mission tasks", "validate-tasks", "validate-encoding"}, "finalize checks a mission's files, and makes them its plan", "git kitty help finalize"},
	{[]string{"research"}, "write research.md in the mission's folder, as the research prompt says", "git kitty help prompt"},
	{[]string{"agent context update", "agent context update-context"}, "every prompt is written afresh with its context, so leave this step out", "git kitty help prompt"},
	{[]string{"agent profile show", "profiles", "profile-invocation", "doctrine", "glossary"}, "the charter has the rules for every agent", "git kitty charter context"},
	{[]string{"charter bundle", "charter synthesize --dry-run-evidence"}, "synthesize validates doctrine", "git kitty charter synthesize --dry-run"},
	{[]string{"dispatch"}, "work outside a mission is a task", "git kitty help task"},
	{[]string{"orchestrator-api"}, "every command takes --json, mcp offers them as tools, and run drives agents itself", "git kitty help mcp"},
	{[]string{"migrate", "upgrade --target"}, "upgrade converts every older layout to the present one", "git kitty upgrade --dry-run"},
	{[]string{"upgrade --cli", "upgrade --agent-check", "upgrade --agent-choice", "upgrade --agent-latest"}, "nothing looks for a newer version, so leave this step out", "git kitty version"},
	{[]string{"verify-setup", "doctor *"}, "doctor makes all of its checks at once", "git kitty doctor"},
	{[]string{"cutover-guard"}, "check verifies a branch in CI", "git kitty help check"},
	{[]string{"config"}, "the settings are the keys of .kittify/config.yaml", "git kitty schema config"},
	{[]string{"invocations", "ops"}, "the log has all that was done in a mission", "git kitty help log"},
	{[]string{"archive", "mission close"}, "a mission is finished once its work is done or canceled", "git kitty help mission cancel"},
	{[]string{"mission reopen"}, "add a work package and finalize again, or take landed work out with revert", "git kitty help revert"},
	{[]string{"mission run", "mission-type", "workflow"}, "next leads through the steps of a mission's type", "git kitty help next"},
	{[]string{"plugin", "regen"}, "agents add writes the slash commands", "git kitty help agents add"},
	{[]string{"session-start", "session-stop"}, "take this hook out of the agent's settings, since status says where things stand", "git kitty status"},
	{[]string{"lint"}, "merge.test_command runs the project's own checks", "git kitty help merge"},
	{[]string{"merge-driver-*"}, "merge joins the logs itself, and needs no merge driver", "git kitty help merge"},
	{[]string{"auth", "tracker", "issue-search", "issue-matrix"}, "there is no hosted service or tracker, and sync works through a git remote", "git kitty help sync"},
	{[]string{"agent decision --no-json"}, "the command decision prints text", "git kitty help decision"},
	{[]string{"docs"}, "the manual is in the help and the man pages", "git kitty help"},
	{[]string{"dashboard --open", "dashboard --kill"}, "the dashboard prints its address, and serves it until Ctrl-C", "git kitty dashboard"},
}

// instead explains a command line that the grammar has refused, if it is one of Spec Kitty's. Otherwise it returns nil.
func instead(args []string) error {
	for _, s := range substitutes {
		for _, spelling := range s.spellings {
			typed, isMatch := matchSpelling(spelling, args)
			if isMatch {
				return fault.New(fault.Usage, "Spec Kitty's %s is not in git kitty: %s", typed, s.why).Try(s.hint)
			}
		}
	}
	return nil
}

// matchSpelling returns a spelling as it was typed. Its words are patterns.
func matchSpelling(spelling string, args []string) (typed string, isMatch bool) {
	isFlag := func(arg string) bool { return strings.HasPrefix(arg, "-") }
	words := slices.DeleteFunc(slices.Clone(args), isFlag)
	wanted := strings.Fields(spelling)
	for i, want := range wanted {
		switch {
		case isFlag(want):
			isMatch = slices.ContainsFunc(args, func(arg string) bool { return arg == want || strings.HasPrefix(arg, want+"=") })
		case i < len(words):
			isMatch, _ = path.Match(want, words[i]) // the patterns are well formed
			wanted[i] = words[i]
		default:
			isMatch = false
		}
		if !isMatch {
			return "", false
		}
	}
	return strings.Join(wanted, " "), true
}
