package fault

// Code names a kind of error or warning. Codes are part of the outside
// contract: add to them, and never rename one.
//
// Each code's comment gives its name and its cause, and then, on a line that
// begins with "Cure:", what to do. make docs writes docs/errors.md from those.
type Code string

// The command, the machine and the repository.
const (
	// Failed: something failed that has no code of its own, such as a program that is not installed, or a bug.
	// Cure: Deal with what the message names. If it says that this is a bug, report it.
	Failed Code = "FAILED"

	// Usage: a command, a flag or an argument is unknown, missing or wrong.
	// Cure: `git kitty help COMMAND` shows what the command takes.
	Usage Code = "USAGE"

	// FlagIgnored: a flag has no effect, as with some of Spec Kitty's, or new options for a merge that is
	// resumed.
	// Cure: Leave it out. To change a merge's options, abort it and merge again.
	FlagIgnored Code = "FLAG_IGNORED"

	// Interrupted: a command was stopped before it had finished.
	// Cure: Run it again. If it was killed while it changed a checkout, `git kitty doctor --fix` undoes the half
	// that it did.
	Interrupted Code = "INTERRUPTED"

	// Busy: another process holds a lock or a mission, or keeps changing a ref.
	// Cure: Let it finish, or stop it, and run the command again. Do not run it from a hook of the command that
	// holds the lock.
	Busy Code = "BUSY"

	// DiskFull: a write ran out of space, or over a quota or a limit on file size.
	// Cure: Free some space, and run the command again.
	DiskFull Code = "DISK_FULL"

	// NotWritable: the file system is read-only, or a file's permissions shut you out.
	// Cure: Get access to the path that the message names.
	NotWritable Code = "NOT_WRITABLE"

	// PortUnavailable: the dashboard cannot listen on that port.
	// Cure: `git kitty dashboard --port 0` picks a free one.
	PortUnavailable Code = "PORT_UNAVAILABLE"

	// GitFailed: git failed, or one of your git hooks refused a commit.
	// Cure: Deal with what git said, which is in the message, and run the command again.
	GitFailed Code = "GIT_FAILED"

	// RepositoryUnsupported: the repository cannot be opened, for example because another user owns it.
	// Cure: See what `git status` says. If you trust the owner, add the path to git's `safe.directory`.
	RepositoryUnsupported Code = "REPOSITORY_UNSUPPORTED"

	// NoCommits: the target branch has no commits yet.
	// Cure: Make one, if need be with `git commit --allow-empty`.
	NoCommits Code = "NO_COMMITS"

	// ActorRequired: there is no name to record, or git has no identity to commit with.
	// Cure: Set git's `user.name` and `user.email`. An agent names itself with `--agent NAME`.
	ActorRequired Code = "ACTOR_REQUIRED"

	// TargetNotFound: the target branch does not exist, or HEAD is detached and none was named.
	// Cure: Create it, or choose another with `--target BRANCH` or `git kitty mission set-target BRANCH`.
	TargetNotFound Code = "TARGET_BRANCH_NOT_FOUND"

	// TargetNotCheckedOut: the command needs a checkout that has the target branch and the mission's folder, and
	// there is none.
	// Cure: Run the hint, which switches to the branch, makes the worktree or moves the folder.
	TargetNotCheckedOut Code = "TARGET_NOT_CHECKED_OUT"
)

// The project and its files.
const (
	// NotAProject: this folder is in no git repository, or in no project.
	// Cure: Go to the project's folder, or make one with `git kitty init`.
	NotAProject Code = "NOT_A_PROJECT"

	// OtherProject: the mission or the work belongs to another project in this repository.
	// Cure: Run the command in that project's folder.
	OtherProject Code = "OTHER_PROJECT"

	// MigrationRequired: the project or a mission has an older layout, or an upgrade is unfinished.
	// Cure: Run `git kitty upgrade`.
	MigrationRequired Code = "MIGRATION_REQUIRED"

	// CLITooOld: the project or a mission's log has a newer format than this git kitty knows.
	// Cure: Install a newer git kitty.
	CLITooOld Code = "CLI_TOO_OLD"

	// StateDisagrees: an upgrade found that old files disagree about a work package's state, or give one that
	// does not exist.
	// Cure: Check the board afterwards, and correct it with `git kitty move WP --to LANE --force --note TEXT`.
	StateDisagrees Code = "STATE_DISAGREES"

	// ConfigDiffers: the config that applies, which is the one committed on the target, differs from another
	// copy.
	// Cure: Commit or land the change on the target, or pull it. After a change to `merge.test_command` lands,
	// run the new one yourself.
	ConfigDiffers Code = "CONFIG_DIFFERS"

	// KeyIgnored: a key looks misspelled or has no effect, or the config lists an unknown agent.
	// Cure: Correct it, or remove it.
	KeyIgnored Code = "KEY_IGNORED"

	// FileInvalid: a file or a mission's ref cannot be read, or has a value that is not allowed.
	// Cure: Mend it at the place that the message names.
	FileInvalid Code = "FILE_INVALID"

	// InputTooLarge: a file, a pattern, an event or a plan is over a size limit.
	// Cure: Shorten it, or split it.
	InputTooLarge Code = "INPUT_TOO_LARGE"

	// PathUnsafe: a path goes through a symbolic link that leads out of the project or the mission's folder.
	// Cure: Replace the link with a real file or folder.
	PathUnsafe Code = "PATH_UNSAFE"

	// FileSaved: files that were to be replaced or removed have been saved elsewhere. Ignored caches, and large
	// files that were saved before under that name, are only listed.
	// Cure: Take what you need from the place that the message names.
	FileSaved Code = "FILE_SAVED_ASIDE"

	// FileRemoved: an upgrade removed Spec Kitty's scripts, or ignored caches and large files went with a worktree.
	// Cure: Get a script of your own from the commit that the message names. The others must be made again.
	FileRemoved Code = "FILE_REMOVED"

	// FileIgnored: git ignores an agent's commands, or project files that go up with a mission's documents.
	// Cure: Add the commands with `git add -f`. Until the documents are merged, change the project files in their
	// worktree too.
	FileIgnored Code = "FILE_IGNORED"

	// FileKept: there is a charter already, and it was not replaced.
	// Cure: `git kitty charter generate --force` replaces it, and saves the earlier one.
	FileKept Code = "FILE_KEPT"
)

// Names and tokens.
const (
	// ContextRequired: the command cannot tell which mission or work package is meant.
	// Cure: Give a task's name, a code with `--mission MISSION`, or `--context TOKEN`. Or run it in the work's
	// worktree.
	ContextRequired Code = "CONTEXT_REQUIRED"

	// ContextInvalid: a token is not from this clone or contradicts the arguments, or a record of what a checkout
	// is for is damaged.
	// Cure: Get a token with `git kitty context resolve --mission MISSION --wp WP`. For damage, run the hint.
	ContextInvalid Code = "CONTEXT_INVALID"

	// ContextStale: the mission or the work package that a token or a checkout stands for is gone, or was
	// replanned.
	// Cure: Name the work afresh, or get a new token. `git kitty use --none` forgets a checkout's mission.
	ContextStale Code = "CONTEXT_STALE"

	// MissionNotFound: no mission or task has that name, or no checkout has its folder.
	// Cure: `git kitty mission list` lists the missions, and `git kitty sync` fetches those of other clones.
	MissionNotFound Code = "MISSION_NOT_FOUND"

	// MissionAmbiguous: a name or an id fits several missions or tasks.
	// Cure: Give the whole name.
	MissionAmbiguous Code = "MISSION_AMBIGUOUS"

	// WPNotFound: the plan has no work package of that code, or one that is listed has no file.
	// Cure: `git kitty status --mission MISSION` lists them. To add one, write its file in `tasks/` and finalize.
	WPNotFound Code = "WP_NOT_FOUND"

	// SubtaskNotFound: the work package or the mission has no subtask of that id.
	// Cure: Use one of those that the message lists.
	SubtaskNotFound Code = "SUBTASK_NOT_FOUND"
)

// The plan.
const (
	// NotFinalized: the mission has no pinned plan yet.
	// Cure: Write its work packages, and run `git kitty finalize --mission MISSION`.
	NotFinalized Code = "MISSION_NOT_FINALIZED"

	// PlanChanged: the mission's files differ from its pinned plan, or a later plan from another clone has
	// dropped a work package.
	// Cure: `git kitty finalize --mission MISSION` makes the files count. A dropped work package's commits are
	// kept.
	PlanChanged Code = "PLAN_CHANGED"

	// TaskHasNoFolder: the command needs a mission's folder, and a task has none.
	// Cure: For work that needs documents, use `git kitty mission create NAME`.
	TaskHasNoFolder Code = "TASK_HAS_NO_FOLDER"

	// NoWorkPackages: the mission's `tasks/` folder has no work packages.
	// Cure: Write a file for each, such as `tasks/WP01-name.md`, and finalize.
	NoWorkPackages Code = "NO_WORK_PACKAGES"

	// DuplicateWP: two work packages have the same code or the same `wp_id`.
	// Cure: Give one another code, or remove `wp_id` from the new one. An upgrade settles this itself.
	DuplicateWP Code = "DUPLICATE_WP"

	// ExecutionModeUnknown: it is not clear whether a work package is code or planning work.
	// Cure: Set its `execution_mode` to `code_change` or `planning_artifact`, and finalize.
	ExecutionModeUnknown Code = "EXECUTION_MODE_UNKNOWN"

	// WPHasWork: work that has begun would leave the plan, change its mode, or give away a file that it has
	// changed.
	// Cure: Cancel it before you remove it, and keep its mode. Share a changed file with
	// `git kitty own share PATTERN`.
	WPHasWork Code = "WP_HAS_WORK"

	// DependencyCycle: work packages depend on each other in a circle.
	// Cure: Remove one of the dependencies, and finalize.
	DependencyCycle Code = "DEPENDENCY_CYCLE"

	// DependencyUnknown: a work package depends on one that the mission does not have.
	// Cure: Correct or remove the dependency, and finalize.
	DependencyUnknown Code = "DEPENDENCY_UNKNOWN"

	// DependencyMismatch: a work package's file and `wps.yaml` or `tasks.md` give it different dependencies.
	// Cure: Make them agree, and finalize.
	DependencyMismatch Code = "DEPENDENCY_MISMATCH"

	// RequirementUncovered: no work package covers a requirement of the spec, or the work on it was canceled.
	// Cure: Add it to a work package's `requirement_refs`, and finalize.
	RequirementUncovered Code = "REQUIREMENT_UNCOVERED"

	// RequirementUnknown: a work package refers to a requirement that `spec.md` does not declare.
	// Cure: Correct the id, or declare it in the spec.
	RequirementUnknown Code = "REQUIREMENT_UNKNOWN"

	// BulkEditUnconfirmed: the spec reads like a bulk edit, and the mission is not marked as one.
	// Cure: If it is one, set `change_mode` to `bulk_edit` in `meta.json`, write `occurrence_map.yaml` and
	// finalize. If not, pass `--acknowledge-not-bulk-edit`.
	BulkEditUnconfirmed Code = "BULK_EDIT_UNCONFIRMED"

	// OccurrenceMapInvalid: a bulk edit's `occurrence_map.yaml` is missing, incomplete or malformed.
	// Cure: Mend what the message lists, and finalize.
	OccurrenceMapInvalid Code = "OCCURRENCE_MAP_INVALID"

	// BulkEditViolation: the work changes a file that the occurrence map does not let it change.
	// Cure: Undo that change, or add an exception to the map and finalize.
	BulkEditViolation Code = "BULK_EDIT_VIOLATION"
)

// Ownership.
const (
	// OwnershipViolation: work changes or gives away a file that it does not own, or writes outside its worktree.
	// Cure: Undo the change, or get the file with `git kitty own add PATTERN` or `git kitty own share PATTERN`.
	OwnershipViolation Code = "OWNERSHIP_VIOLATION"

	// OwnedFilesOverlap: two work packages that may run at the same time own the same file.
	// Cure: Narrow one, let both share the file, or make one depend on the other.
	// `git kitty own give PATTERN --to WP` hands it over.
	OwnedFilesOverlap Code = "OWNED_FILES_OVERLAP"

	// CrossMissionOverlap: work in another mission or task owns the same file, so the two may conflict.
	// Cure: Narrow one, or let whichever lands second catch up. `git kitty own who PATH` names the owners.
	CrossMissionOverlap Code = "CROSS_MISSION_OVERLAP"

	// OwnedFilesMissing: a work package does not say which files it may change.
	// Cure: List them in its `owned_files`, and finalize.
	OwnedFilesMissing Code = "OWNED_FILES_MISSING"

	// OwnedFilesInvalid: a pattern is not valid, or planning work would share files.
	// Cure: Correct the pattern. Give planning work only files of its own.
	OwnedFilesInvalid Code = "OWNED_FILES_INVALID"

	// OwnedFilesKittySpecs: code work would own a path in `kitty-specs/`, or any work a mission's log.
	// Cure: Give documents to a work package with `execution_mode: planning_artifact`, and the log to none.
	OwnedFilesKittySpecs Code = "OWNED_FILES_KITTY_SPECS_PATH"

	// PlanningOwnsCode: planning work would own something other than Markdown files and paths in `kitty-specs/`
	// or `docs/`.
	// Cure: Give that path to code work.
	PlanningOwnsCode Code = "PLANNING_WP_OWNS_CODE"

	// PatternMatchesNone: a pattern matches no file, or seems to start in the wrong folder.
	// Cure: Correct it, unless the work will create the file.
	PatternMatchesNone Code = "OWNED_FILES_MATCH_NOTHING"

	// OwnedLink: a work package lists a symbolic link, but not the file that it leads to.
	// Cure: List that file too.
	OwnedLink Code = "OWNED_FILES_SYMBOLIC_LINK"
)

// Work and review.
const (
	// AlreadyClaimed: somebody else holds the work.
	// Cure: Take other work, or wait. `git kitty implement WP --take-over` takes a stale claim, and
	// `git kitty release WP --force` ends any.
	AlreadyClaimed Code = "ALREADY_CLAIMED"

	// NoReadyWP: no work package is ready to be implemented or reviewed.
	// Cure: `git kitty status --mission MISSION` shows what each waits for.
	NoReadyWP Code = "NO_READY_WP"

	// DependencyNotReady: work that this depends on is not yet approved, submitted or landed, or was dropped.
	// Cure: See to the work that the message names first.
	DependencyNotReady Code = "DEPENDENCY_NOT_READY"

	// DependencyChanged: work that this was built on has changed since, or was dropped.
	// Cure: `git kitty catch-up WP` brings in the approved version. If it was dropped, check that this works
	// without it.
	DependencyChanged Code = "DEPENDENCY_CHANGED"

	// LaneBusy: another work package is using the same lane.
	// Cure: Finish that one, or its merge, first.
	LaneBusy Code = "LANE_BUSY"

	// LaneChanged: reopened work has moved to a new lane.
	// Cure: Carry on in its new workspace, which `git kitty implement WP` prepares.
	LaneChanged Code = "LANE_CHANGED"

	// IllegalTransition: the work package's state does not allow that step.
	// Cure: Take the step that the hint gives. `git kitty log WP` shows how it came to that state.
	IllegalTransition Code = "ILLEGAL_TRANSITION"

	// SubtasksPending: the work is being handed in with subtasks that are not done.
	// Cure: Do them, and run `git kitty mark SUBTASK --wp WP`.
	SubtasksPending Code = "SUBTASKS_PENDING"

	// NoWork: there is no change to commit, hand in, show, land or revert.
	// Cure: Commit the work in its workspace first. If it was done in another clone, run `git kitty sync` there
	// and here.
	NoWork Code = "NO_WORK"

	// SelfApproval: an author approved their own work, or tried to where that is not allowed.
	// Cure: Have somebody else run `git kitty review WP --approve`.
	SelfApproval Code = "SELF_APPROVAL"

	// ApprovalStale: the work has commits that its review or its approval does not cover.
	// Cure: Hand it in and review it again, or reset its branch to the reviewed commit.
	ApprovalStale Code = "APPROVAL_STALE"

	// MoveForced: somebody overrode the rules to move a work package.
	// Cure: Check the reason, which is in the message. It does not stop the mission from landing.
	MoveForced Code = "MOVE_FORCED"
)

// Worktrees.
const (
	// WorktreeDirty: a worktree has uncommitted changes that the command cannot go past.
	// Cure: Commit them, or remove them.
	WorktreeDirty Code = "WORKTREE_DIRTY"

	// WorkspaceUnusable: a worktree cannot be made or used: for example, it is off its branch or in a rebase, or
	// something is in its way.
	// Cure: Clear what the message names. `git kitty doctor` looks for more.
	WorkspaceUnusable Code = "WORKSPACE_UNUSABLE"

	// WorktreeMissing: the worktree has been removed, or this clone never had it.
	// Cure: `git kitty doctor --fix` restores that of open work, and `git kitty implement WP` makes one. If you
	// stand in a removed folder, leave it.
	WorktreeMissing Code = "WORKTREE_MISSING"

	// WorktreeMoved: a worktree or the repository has moved, and git looks in the old place.
	// Cure: Run `git kitty doctor --fix`.
	WorktreeMoved Code = "WORKTREE_MOVED"

	// BranchMissing: the branch of open work has been deleted.
	// Cure: Run `git kitty doctor --fix`.
	BranchMissing Code = "BRANCH_MISSING"

	// SetupFailed: `workspace.setup_command` failed in a worktree, or a submodule could not be checked out there.
	// Cure: Mend what its output shows, and run the command again.
	SetupFailed Code = "SETUP_FAILED"

	// TeardownFailed: `workspace.teardown_command` failed, or could not be run.
	// Cure: Clean up by hand what it left, and mend the command.
	TeardownFailed Code = "TEARDOWN_FAILED"

	// WorkspaceKept: a worktree or a branch was not removed, because it is in use, is your own, or has work that
	// has not landed.
	// Cure: Deal with the reason in the message. `git kitty doctor --fix` then frees what finished work has left.
	WorkspaceKept Code = "WORKSPACE_KEPT"

	// WorkSaved: commits or edits that would have been lost are kept as a commit or on a branch.
	// Cure: If you want them, use the commit or the branch that the message names.
	WorkSaved Code = "WORK_SAVED"
)

// Landing.
const (
	// MissionNotReady: some of the work, or what it depends on, is not ready to be accepted, submitted or landed.
	// Cure: Finish what the message names, or land the approved part with `git kitty merge --wp WP`.
	MissionNotReady Code = "MISSION_NOT_READY"

	// ConflictAhead: the work will conflict with the target, or with other open work.
	// Cure: Resolve a conflict with the target after `git kitty catch-up WP`. Of two pieces of work, the second
	// to land catches up.
	ConflictAhead Code = "CONFLICT_AHEAD"

	// MergeConflict: changes conflict, a merge is unfinished in a workspace, or conflict markers were committed.
	// Cure: In a lane, resolve it and commit; `git kitty catch-up WP` brings the conflict there. In the merge's
	// worktree, resolve it and run `git kitty merge --resume`.
	MergeConflict Code = "MERGE_CONFLICT"

	// RuleFailed: a command of `merge.resolve` failed, or changed other files too.
	// Cure: Mend the command. If it failed, resolve the file by hand.
	RuleFailed Code = "MERGE_RULE_FAILED"

	// ResolutionOneSided: a resolution, a merge driver or a command of `merge.resolve` left out one side's
	// changes.
	// Cure: Check the files that the message names, and put back what is missing.
	ResolutionOneSided Code = "RESOLUTION_ONE_SIDED"

	// ResolutionDropsChange: a resolution or a merge driver leaves nothing of the work, or of the revert.
	// Cure: Resolve it again, or reject the work to have it redone. If it is not wanted, cancel the work or abort
	// the revert.
	ResolutionDropsChange Code = "RESOLUTION_DROPS_CHANGE"

	// MergeUnverified: the merged result differs from the approved change outside its conflicts.
	// Cure: Undo the extra edits and run `git kitty merge --resume`, or start again after
	// `git kitty merge --abort`.
	MergeUnverified Code = "MERGE_VERIFICATION_FAILED"

	// MergeInProgress: an earlier merge or revert is unfinished.
	// Cure: Go on with `git kitty merge --resume`, or drop it with `git kitty merge --abort`.
	MergeInProgress Code = "MERGE_IN_PROGRESS"

	// NoMergeInProgress: there is no merge to resume.
	// Cure: Start one with `git kitty merge`.
	NoMergeInProgress Code = "NO_MERGE_IN_PROGRESS"

	// MergeTestsFailed: `merge.test_command` fails on the merged result.
	// Cure: Mend the work at fault, and land it again. `git kitty merge --keep-going` finds it and lands the
	// rest.
	MergeTestsFailed Code = "MERGE_TESTS_FAILED"

	// TargetTestsFail: the target fails `merge.test_command` without any of the work.
	// Cure: Mend the target, or land the work that mends it alone, with `git kitty merge --wp WP`.
	TargetTestsFail Code = "TARGET_TESTS_FAIL"

	// TestsFlaky: `merge.test_command` failed, and then passed on the same tree.
	// Cure: Find the unreliable test, and mend it.
	TestsFlaky Code = "TESTS_FLAKY"

	// CommandFailed: the command that was given to `git kitty preview` failed.
	// Cure: Read its output, and look in the preview's worktree, which is kept.
	CommandFailed Code = "COMMAND_FAILED"

	// TargetCheckoutDirty: the target's checkout has uncommitted work that landing would overwrite, or is in a
	// merge or a rebase.
	// Cure: Commit the work or move it aside, or finish the merge or the rebase. Then run the hint.
	TargetCheckoutDirty Code = "TARGET_CHECKOUT_DIRTY"

	// TargetNotSynchronized: your target branch and the remote's differ.
	// Cure: Pull, resolve any conflict, and run the command again. Under `merge.via: pr`, your own commits need a
	// pull request too.
	TargetNotSynchronized Code = "TARGET_BRANCH_NOT_SYNCHRONIZED"

	// ApprovalAdopted: an approval names no commit, so the branch lands as it stands.
	// Cure: Check that the commit in the message is the one that was reviewed.
	ApprovalAdopted Code = "APPROVAL_ADOPTED"

	// HistoryReplayed: a merge would have brought in commits that must stay out, so the work's own were replayed
	// instead.
	// Cure: None is needed: the same change lands, as new commits.
	HistoryReplayed Code = "HISTORY_REPLAYED"
)

// Work that has landed.
const (
	// NotMerged: the work, or the mission's documents, are not in the target.
	// Cure: Land or submit them. If the work is there in a form that git cannot see, run
	// `git kitty move WP --to done --force --note TEXT`.
	NotMerged Code = "NOT_MERGED"

	// LandingUnrecorded: work has landed, and the log does not say so.
	// Cure: Run `git kitty reconcile`.
	LandingUnrecorded Code = "LANDING_UNRECORDED"

	// LandingUnclear: git cannot tell whether the work has landed.
	// Cure: If it has, run `git kitty move WP --to done --force --note TEXT`.
	LandingUnclear Code = "LANDING_UNCLEAR"

	// LandingLost: work that had landed is not in this clone's target.
	// Cure: Pull the target. If the work was taken off it, land it again with `git kitty merge`.
	LandingLost Code = "LANDING_LOST"

	// LandingReverted: the work landed, and a later commit undid it.
	// Cure: Approve it again to land it again, or reject or cancel it. After a pull request, run
	// `git kitty reconcile` first.
	LandingReverted Code = "LANDING_REVERTED"

	// LandedUnapproved: work reached the target without an approval.
	// Cure: Read what landed, and revert it if it is wrong.
	LandedUnapproved Code = "LANDED_WITHOUT_APPROVAL"

	// LandedUnreviewed: work is in the target, but was never handed in.
	// Cure: If it is finished, run `git kitty move WP --to done --force --note TEXT`.
	LandedUnreviewed Code = "LANDED_WITHOUT_HAND_IN"

	// DependentsLanded: the work cannot be reverted alone, because work that depends on it has landed.
	// Cure: `git kitty revert WP --with-dependents --note TEXT` takes that out too.
	DependentsLanded Code = "DEPENDENTS_LANDED"

	// CommitUnapproved: `git kitty check` found a commit that no approval covers.
	// Cure: Have the work approved, or take the commit off the branch. If it is approved in another clone, sync
	// from there and fetch the missions' refs.
	CommitUnapproved Code = "COMMIT_NOT_APPROVED"

	// OriginUnknown: `git kitty why` cannot trace the line: it does not exist, is not committed, or came from no
	// work package.
	// Cure: Check the path and the line, or use `git log` or `git blame`.
	OriginUnknown Code = "ORIGIN_UNKNOWN"
)

// Pull requests.
const (
	// SubmitRequired: `merge.via` is `pr`, so the target changes only through pull requests.
	// Cure: Open them with `git kitty submit`. To take work out, use the forge's Revert.
	SubmitRequired Code = "SUBMIT_REQUIRED"

	// RequestOpen: an open pull request needs you: its work is done or canceled, its base is out of date, or its
	// documents need a change.
	// Cure: Close it, merge it or change it, as the message says.
	RequestOpen Code = "PULL_REQUEST_OPEN"

	// RequestClosed: the pull request was closed without a merge.
	// Cure: Open it again with `git kitty submit WP --reopen`, or give the work up with `git kitty drop NAME`.
	RequestClosed Code = "PULL_REQUEST_CLOSED"

	// FollowUp: somebody else has pushed commits to a pull request's branch, or such commits have been taken off
	// it or its lane.
	// Cure: Read them, and bring back any that the lane has lost. Undo a wrong one with `git revert` in the lane.
	FollowUp Code = "FOLLOW_UP_COMMITS"

	// ReviewIgnored: a review on the forge does not count, because its writer has no say in the repository or
	// wrote the work.
	// Cure: Get a review from somebody else who has a say.
	ReviewIgnored Code = "REVIEW_IGNORED"

	// ForgeUnknown: the remote's URL and the settings name no forge that git kitty knows.
	// Cure: Correct the URL, or set git's `kitty.forge` to `github`, `gitlab`, `gitea` or `forgejo`, and if need
	// be `kitty.forgeUrl`.
	ForgeUnknown Code = "FORGE_UNKNOWN"

	// ForgeTokenMissing: there is no token for the forge, so requests are not opened and reviews are not read.
	// Cure: Set `KITTY_FORGE_TOKEN`, or store a token in git's credential helper.
	ForgeTokenMissing Code = "FORGE_TOKEN_MISSING"

	// ForgeTokenRefused: the forge refused the token, which may have expired.
	// Cure: Replace it at the source that the message names.
	ForgeTokenRefused Code = "FORGE_TOKEN_REFUSED"

	// ForgeRateLimited: the forge takes no more calls for now.
	// Cure: Run the command again at the time that the message gives.
	ForgeRateLimited Code = "FORGE_RATE_LIMITED"

	// ForgeUnreachable: the forge gave no usable answer.
	// Cure: Check the network and the forge's address. It is safe to run the command again.
	ForgeUnreachable Code = "FORGE_UNREACHABLE"

	// ForgeRefused: the forge refused a call, or says that the repository has moved.
	// Cure: Deal with the reason in the message, or give the remote its new URL with `git remote set-url`.
	ForgeRefused Code = "FORGE_REFUSED"
)

// Remotes and other clones.
const (
	// RemoteUnreachable: this clone has no such remote, or cannot reach it.
	// Cure: Check `git remote -v` and `sync.remote`, and your access with `git ls-remote REMOTE`.
	RemoteUnreachable Code = "REMOTE_UNREACHABLE"

	// PushRejected: a push was refused or could not be made, or would have overwritten somebody's commits.
	// Cure: Nothing is lost here. Deal with the reason in the message, and push again.
	PushRejected Code = "PUSH_REJECTED"

	// CommitMissing: this clone lacks a commit or a task that the command needs.
	// Cure: Run `git kitty sync` in the clone that has it, and then here. A shallow clone may need
	// `git fetch --unshallow`.
	CommitMissing Code = "COMMIT_MISSING"

	// ClaimedElsewhere: the work was claimed under your name in another clone.
	// Cure: If that is another agent, one of you must stop and take a name of its own.
	ClaimedElsewhere Code = "CLAIMED_IN_ANOTHER_CLONE"

	// ClaimLost: two clones claimed the same work, and the other's claim holds.
	// Cure: Take other work; your commits are on a branch under `kitty/saved/`. `sync.online: true` prevents
	// rival claims.
	ClaimLost Code = "CLAIM_LOST"

	// MoveOverruled: two clones moved the same work package, and the other's move holds.
	// Cure: Read `git kitty log WP`, and carry on from the state that holds.
	MoveOverruled Code = "MOVE_OVERRULED"

	// LaneDiverged: a lane or the documents' branch differs from the remote's, and was left as it is.
	// Cure: Run the merge that the message gives, or commit what is in its worktree. Then sync again.
	LaneDiverged Code = "LANE_DIVERGED"
)

// Steps, decisions, the charter and retrospectives.
const (
	// MissionTypeUnknown: there is no mission type of that name.
	// Cure: Use one that the message lists, or write `.kittify/mission-types/NAME/mission.yaml`.
	MissionTypeUnknown Code = "MISSION_TYPE_UNKNOWN"

	// MissionTypeInvalid: a mission type lacks a step that is needed, or has a step or a guard that is
	// incomplete.
	// Cure: Mend the file that the message names.
	MissionTypeInvalid Code = "MISSION_TYPE_INVALID"

	// PromptMissing: the mission's type has no prompt for that step.
	// Cure: Check the step's name, or write the file that the message names.
	PromptMissing Code = "PROMPT_MISSING"

	// StepBlocked: the mission cannot go on, because a step failed, was not approved, or is not finished.
	// Cure: Deal with the cause, and report again with `git kitty next --agent NAME --result success`.
	StepBlocked Code = "STEP_BLOCKED"

	// ArtifactMissing: a document that a step needs is missing or not filled in, or the dashboard was asked for a
	// file that is not there.
	// Cure: Write it. `git kitty next --mission MISSION` gives the step's prompt.
	ArtifactMissing Code = "ARTIFACT_MISSING"

	// DecisionOpen: a decision is still open or deferred when the mission is checked for acceptance.
	// Cure: Answer it with `git kitty decision resolve ID --final-answer TEXT`.
	DecisionOpen Code = "DECISION_OPEN"

	// DecisionNotFound: a command or a document names a decision that the mission does not have.
	// Cure: `git kitty decision list` lists them. Correct the id, or remove the marker.
	DecisionNotFound Code = "DECISION_NOT_FOUND"

	// DecisionMissingStep: a new decision names neither its step nor its slot.
	// Cure: Pass `--step-id STEP` or `--slot-key KEY`.
	DecisionMissingStep Code = "DECISION_MISSING_STEP_OR_SLOT"

	// DecisionAlreadyClosed: that question has been asked, and is closed.
	// Cure: Use the earlier decision, or give a new question an `--input-key` of its own.
	DecisionAlreadyClosed Code = "DECISION_ALREADY_CLOSED"

	// DecisionConflict: the decision is closed already, with another outcome.
	// Cure: Open a new one with `git kitty decision open`.
	DecisionConflict Code = "DECISION_TERMINAL_CONFLICT"

	// DecisionDrift: a deferred decision has no marker in the spec or the plan, or a marker's decision is
	// unknown, open or canceled.
	// Cure: Add or remove each marker that `git kitty decision verify` lists.
	DecisionDrift Code = "DECISION_VERIFY_DRIFT"

	// InterviewMissing: the charter's interview has not been answered.
	// Cure: Run `git kitty charter interview`, with `--defaults` to be asked nothing.
	InterviewMissing Code = "INTERVIEW_MISSING"

	// DoctrineInvalid: there is no generated doctrine, or a file of it has the wrong place, name or keys.
	// Cure: Mend the file, or derive the doctrine with `git kitty charter synthesize --adapter fixture`.
	DoctrineInvalid Code = "DOCTRINE_INVALID"

	// MissionNotCompleted: a retrospective needs a finished mission, and this one has open work.
	// Cure: Land or cancel the work that the message lists.
	MissionNotCompleted Code = "MISSION_NOT_COMPLETED"

	// RetrospectiveExists: the mission has a retrospective already.
	// Cure: `git kitty retrospect create --overwrite` replaces it.
	RetrospectiveExists Code = "RETROSPECTIVE_RECORD_EXISTS"

	// RetrospectiveMissing: the mission has no retrospective.
	// Cure: Run `git kitty retrospect create`.
	RetrospectiveMissing Code = "RETROSPECTIVE_RECORD_MISSING"

	// ProposalNotFound: the retrospective has no proposal of that id.
	// Cure: `git kitty retrospect synthesize` lists them.
	ProposalNotFound Code = "PROPOSAL_NOT_FOUND"
)

// Runs.
const (
	// RunIncomplete: the run ended with work unfinished.
	// Cure: See to what it lists as waiting, and run it again.
	RunIncomplete Code = "RUN_INCOMPLETE"

	// AgentFailed: an agent's API gave an error that will not pass, or that lasted too long.
	// Cure: Mend what the agent reports, such as its login, and run again. No round was spent.
	AgentFailed Code = "AGENT_FAILED"

	// BudgetSpent: the run has spent its `--budget`, and started nothing more.
	// Cure: Run it again, which starts a new budget.
	BudgetSpent Code = "BUDGET_SPENT"

	// BudgetUnseen: one of the two agents does not report what `--budget` measures, so its use is not counted.
	// Cure: Give the budget in tokens, which all built-in presets report, or choose another agent.
	BudgetUnseen Code = "BUDGET_UNSEEN"

	// NotifyFailed: `run.notify_command` failed.
	// Cure: Mend the command. `git kitty status` shows what needs you.
	NotifyFailed Code = "NOTIFY_FAILED"
)

// The log, the hooks and repairs.
const (
	// DoctorFindings: `git kitty doctor` found problems, each with a code of its own.
	// Cure: `git kitty doctor --fix` repairs what it can. Follow the hints for the rest.
	DoctorFindings Code = "DOCTOR_FINDINGS"

	// LogLineDamaged: a line of a mission's log, or the plan in one, cannot be read and is skipped.
	// Cure: Mend the line and commit, or run `git kitty doctor --fix`. For a plan, finalize again.
	LogLineDamaged Code = "LOG_LINE_DAMAGED"

	// LogLineEdited: a line in the log's tracked copy differs from the event on record, which is the one that
	// counts.
	// Cure: `git kitty doctor --fix` puts it back.
	LogLineEdited Code = "LOG_LINE_EDITED"

	// MissionUnreadable: a command that covers many missions failed on one, and left it out.
	// Cure: Mend what the message names, and run the command again.
	MissionUnreadable Code = "MISSION_UNREADABLE"

	// HooksMissing: git's hooks are missing or out of date, or an agent's check before each edit could not be set
	// up.
	// Cure: `git kitty hooks install` installs git's. Without the agent's, a stray edit is refused only when it
	// is committed.
	HooksMissing Code = "HOOKS_MISSING"

	// HooksBypassed: one of git kitty's hooks will not run or did nothing, or Spec Kitty's hook is still there.
	// Cure: Change the hook or the `core.hooksPath` that the message names. Hand-in and merge check ownership all
	// the same.
	HooksBypassed Code = "HOOKS_BYPASSED"

	// LockLeft: a git that is no longer running left a lock file.
	// Cure: `git kitty doctor --fix` removes those of git kitty's own refs and worktrees. Remove any other
	// yourself.
	LockLeft Code = "LOCK_FILE_LEFT"
)
