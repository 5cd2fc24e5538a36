package places

import "path"

// Files and folders in git's common directory.
const (
	// State holds all the others.
	State = "kitty"

	Cache   = State + "/cache"
	Locks   = State + "/locks"
	Tokens  = State + "/contexts"
	Prompts = State + "/prompts"
	// Output has what the commands that users configure have printed.
	Output = State + "/output"
	// Queue has a ticket for each merge that is running or waiting.
	Queue = State + "/queue"
	// Runs has a folder for each run that is alive, or that was killed.
	Runs = State + "/runs"
	// EditHooks has the plugin through which an agent asks before an edit.
	EditHooks = State + "/edit-hooks"
	// CloneID tells the agents of run in this clone from those in another.
	CloneID = State + "/clone-id"
	// MainCheckout has the path of the main checkout.
	MainCheckout = State + "/main-checkout"
	// Claims has a file for each work package that was claimed in this clone, with the id of that claim.
	Claims = State + "/claims"
	// FolderNames has an empty file for each name that this clone has given to a mission's folder.
	FolderNames = State + "/folder-names"
	// PendingLogs has the log of each task that is landing.
	PendingLogs = State + "/pending-logs"
	// Starting has a file for each task command that has not finished, with the name that it chose.
	Starting = State + "/starting"
	// RefsAttempt is Attempt for a change to branches that are not checked out.
	RefsAttempt = State + "/refs-attempt"
	// LaneFailures says, for each work package, why its lane last could not be made.
	LaneFailures = State + "/lane-failures"

	// UpgradeJournal is there while an upgrade is changing files.
	UpgradeJournal = State + "/upgrade-journal"
	// UpgradePaths lists what an upgrade has changed and nobody has committed.
	UpgradePaths = State + "/upgrade-paths"

	// LaneHooks is the core.hooksPath of our worktrees. hooks/lane.sh spells it too, and MainCheckout.
	LaneHooks = State + "/hooks"
	// GuardHooks has the ownership check alone, for a git that takes hooks from its config.
	GuardHooks = State + "/guard"
	// HooksConfig sets the path to LaneHooks, and WorktreesConfig includes it in each of our worktrees.
	HooksConfig     = State + "/hooks.config"
	WorktreesConfig = State + "/worktrees.config"
	// HooksUninstalled is there once the user has declined the hooks.
	HooksUninstalled = State + "/hooks-uninstalled"
)

// OutputFile returns where the output of a command is kept that has run for a mission.
func OutputFile(missionID, name string) string { return path.Join(Output, missionID, name+".log") }

// Files in Cache. A mission's state is there under its slug, and no slug begins with a dot.
// So one dot sets a mission's other file apart, and two those of the whole repository.
const (
	// ConflictsCache has the last forecast of conflicts.
	ConflictsCache = "..conflicts"
	// FinishedCache has the commit at which each finished mission's ref was found so.
	FinishedCache = "..finished"
)

// LandingsCache returns the file in Cache that has the last verdicts on a mission's landings.
func LandingsCache(slug string) string { return "." + slug }
