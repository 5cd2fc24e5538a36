package cli

import "slices"

// verb is a word that can follow git kitty.
type verb struct {
	group, name, summary string
	grammar              func() any
}

func grammar[T any]() any { return new(T) }

const (
	groupDaily   = "Every day"
	groupPlan    = "Plan a mission"
	groupWork    = "Do the work"
	groupLook    = "See where things stand"
	groupLand    = "Land the work"
	groupTeam    = "Agents and teams"
	groupProject = "Look after the project"

	groupSpecKitty = "For Spec Kitty's prompts"
)

// verbs returns every verb, in the order of the help.
func verbs() []verb {
	return []verb{
		{groupDaily, "task", "Start a piece of work, in a worktree of its own.", grammar[taskCmd]},
		{groupDaily, "status", "Show what needs you, or a mission's board.", grammar[statusCmd]},
		{groupDaily, "diff", "Show what a piece of work has changed.", grammar[diffCmd]},
		{groupDaily, "land", "Test a piece of work, land it, and clean up.", grammar[landCmd]},
		{groupDaily, "review", "Review a piece of work, or give the verdict.", grammar[reviewCmd]},
		{groupDaily, "run", "Have agents implement, review and land the work.", grammar[runCmd]},

		{groupPlan, "init", "Make this repository a project, and install the hooks.", grammar[initCmd]},
		{groupPlan, "mission", "Create, list, retarget or cancel missions.", grammar[missionCmd]},
		{groupPlan, "use", "Let this checkout leave out --mission.", grammar[useCmd]},
		{groupPlan, "finalize", "Check a mission's work packages, and make them its plan.", grammar[finalizeCmd]},
		{groupPlan, "next", "Say what a mission needs next, or report on a step.", grammar[nextCmd]},
		{groupPlan, "prompt", "Print the instructions for a step.", grammar[promptCmd]},
		{groupPlan, "decision", "Keep questions and their answers on record.", grammar[decisionCmd]},
		{groupPlan, "charter", "Write the rules that every prompt carries.", grammar[charterCmd]},

		{groupWork, "implement", "Claim a work package, and prepare its workspace.", grammar[implementCmd]},
		{groupWork, "mark", "Mark subtasks as done or pending.", grammar[markCmd]},
		{groupWork, "commit", "Commit a work package's own files, and only those.", grammar[commitCmd]},
		{groupWork, "catch-up", "Merge the target and the dependencies into a lane.", grammar[catchUpCmd]},
		{groupWork, "move", "Move a work package to another lane of the board.", grammar[moveCmd]},
		{groupWork, "own", "Add, share or give away files, or name a path's owners.", grammar[ownCmd]},
		{groupWork, "release", "Give up a claim, and keep its commits.", grammar[releaseCmd]},
		{groupWork, "drop", "Give a piece of work up, and keep its commits.", grammar[dropCmd]},
		{groupWork, "path", "Print the worktree of a piece of work.", grammar[pathCmd]},
		{groupWork, "context", "Get or show the token that names a work package.", grammar[contextCmd]},

		{groupLook, "conflicts", "Show where open work will not merge.", grammar[conflictsCmd]},
		{groupLook, "dashboard", "Serve the boards as live web pages.", grammar[dashboardCmd]},
		{groupLook, "log", "Show a mission's history.", grammar[logCmd]},
		{groupLook, "topology", "Show the graph, the lanes and the critical path.", grammar[topologyCmd]},
		{groupLook, "why", "Name the work package and the review behind a line.", grammar[whyCmd]},

		{groupLand, "accept", "List what stands between a mission and landing.", grammar[acceptCmd]},
		{groupLand, "preview", "Try work together with its target, before it lands.", grammar[previewCmd]},
		{groupLand, "merge", "Land approved work on its target branch.", grammar[mergeCmd]},
		{groupLand, "submit", "Open or update a pull request for each work package.", grammar[submitCmd]},
		{groupLand, "revert", "Take landed work out again, and reopen it.", grammar[revertCmd]},
		{groupLand, "check", "Verify a branch's commits, in CI or on a server.", grammar[checkCmd]},
		{groupLand, "reconcile", "Mark as done what has landed some other way.", grammar[reconcileCmd]},
		{groupLand, "retrospect", "Draw lessons from a mission's log.", grammar[retrospectCmd]},

		{groupTeam, "output", "Show what run's agents are doing.", grammar[outputCmd]},
		{groupTeam, "stop", "Stop one of run's agents, or the run.", grammar[stopCmd]},
		{groupTeam, "sync", "Exchange work with other clones, and read pull requests back.", grammar[syncCmd]},
		{groupTeam, "mcp", "Offer the commands to an agent as MCP tools.", grammar[mcpCmd]},
		{groupTeam, "agents", "Add, remove or list coding agents' slash commands.", grammar[agentsCmd]},

		{groupProject, "doctor", "Find and repair what people and crashes do.", grammar[doctorCmd]},
		{groupProject, "upgrade", "Bring a Spec Kitty project to the present layout.", grammar[upgradeCmd]},
		{groupProject, "hooks", "Install or uninstall the hooks.", grammar[hooksCmd]},
		{groupProject, "snapshot", "Commit the log's copy on the target branch.", grammar[snapshotCmd]},
		{groupProject, "materialize", "Write the derived views of the log.", grammar[materializeCmd]},
		{groupProject, "schema", "Print the JSON Schema of a command's output.", grammar[schemaCmd]},
		{groupProject, "completion", "Print the completion script for a shell.", grammar[completionCmd]},
		{groupProject, "version", "Show the versions of git kitty, git and libgit2.", grammar[versionCmd]},
		{groupProject, "help", "Show help for a command.", grammar[helpCmd]},

		{groupSpecKitty, "agent", "Spec Kitty's spellings, for AI agents.", grammar[agentCmd]},
		{groupSpecKitty, "spec-commit", "Commit a mission's documents, and nothing else.", grammar[safeCommitCmd]},
		{groupSpecKitty, "safe-commit", "Commit the named files, and nothing else.", grammar[safeCommitCmd]},
	}
}

func findVerb(name string) *verb {
	all := verbs()
	if i := slices.IndexFunc(all, func(v verb) bool { return v.name == name }); i >= 0 {
		return &all[i]
	}
	return nil
}

func verbNames() []string {
	var names []string
	for _, v := range verbs() {
		names = append(names, v.name)
	}
	return names
}
