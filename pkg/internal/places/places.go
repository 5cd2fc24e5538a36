// Package places lists every name under which git kitty keeps something in a
// repository. Released versions read these, so none may be renamed.
package places

// Refs. Each is a prefix.
const (
	// Refs holds all the others.
	Refs = "refs/kitty/"
	// MissionRefs has a ref for each mission's log, named by the mission's id.
	MissionRefs = Refs + "missions/"
	// KeepRefs keeps commits from git gc, as <mission id>/<commit>.
	KeepRefs = Refs + "keep/"
	// RemoteRefs has a folder for each remote, with what sync last fetched from it.
	RemoteRefs = Refs + "remotes/"
)

// Branches. Each is a prefix.
const (
	// Branches holds all the others.
	Branches = "kitty/"
	// LaneBranches has a branch for each lane.
	LaneBranches = Branches + "mission-"
	// PullRequestBranches has what submit has pushed, and what merge --pr has built.
	PullRequestBranches = Branches + "pr/"
	// StateBranches stands for Refs on a remote that takes only branches.
	StateBranches = Branches + "state/"
	// SavedBranches has the work of claims that lost to another clone's.
	SavedBranches = Branches + "saved/"
)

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

	// UpgradeJournal is there while an upgrade is changing files.
	UpgradeJournal = State + "/upgrade-journal"
	// UpgradePaths lists what an upgrade has changed and nobody has committed.
	UpgradePaths = State + "/upgrade-paths"

	// LaneHooks is the core.hooksPath of our worktrees. hooks/lane.sh spells it too, and MainCheckout.
	LaneHooks = State + "/hooks"
	// GuardHooks has the ownership check alone, for a git that takes hooks from its config.
	GuardHooks = State + "/guard"
	// LaneFailures says, for each work package, why its lane last could not be made.
	LaneFailures = State + "/lane-failures"
	// HooksConfig sets that path, and WorktreesConfig includes it in each of our worktrees.
	HooksConfig     = State + "/hooks.config"
	WorktreesConfig = State + "/worktrees.config"
	// HooksUninstalled is there once the user has declined the hooks.
	HooksUninstalled = State + "/hooks-uninstalled"
)

// Files in a worktree's own git directory.
const (
	// Binding names the work package that a lane's worktree is for.
	Binding = "kitty-context.json"
	// MergeJournal is the record of the merge that a worktree is for.
	MergeJournal = "kitty-merge.json"
	// QueueJournal and PreviewJournal are the same for the queue's worktree and the preview's.
	QueueJournal   = "kitty-queue.json"
	PreviewJournal = "kitty-preview.json"
	// Setup says what workspace.setup_command last ran for.
	Setup = "kitty-setup"
	// Excused lists the files that workspace.setup_command has left changed, which are nobody's work.
	Excused = "kitty-excused.json"
	// SettingUp is there while that command runs, and keeps our hooks out of its way.
	SettingUp = "kitty-setting-up"
	// Project marks a worktree that we have made, and has its project's folder in the repository.
	Project = "kitty-project"
	// Ready says whom a worktree was last made ready for, and so that it is to be torn down.
	Ready = "kitty-ready.json"
	// Port has the first of the worktree's ports.
	Port = "kitty-port"
	// Submodules has the commit at which we last checked each out.
	Submodules = "kitty-submodules.json"
	// Partial marks a first checkout or a removal that is under way.
	Partial = "kitty-partial"
	// SnapshotIndex is the index through which a worktree's files are saved.
	SnapshotIndex = "kitty-snapshot-index"
)

// ReftableLock is git's own, in a git directory. It stands for the locks of all refs that a reftable keeps.
const ReftableLock = "reftable/tables.list.lock"
