package places

// Files in a worktree's own git directory.
const (
	// Binding names the work package that a lane's worktree is for.
	Binding = "kitty-context.json"
	// MergeJournal is the record of the merge that a worktree is for.
	MergeJournal = "kitty-merge.json"
	// QueueJournal and PreviewJournal are the same for the queue's worktree and the preview's.
	QueueJournal   = "kitty-queue.json"
	PreviewJournal = "kitty-preview.json"
	// SubmitJournal is the same for the one in which submit runs the tests.
	SubmitJournal = "kitty-submit.json"
	// Kept marks a merge worktree whose merge is over, and which was in use at the time.
	Kept = "kitty-kept"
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
	// SnapshotIndex begins the name of a folder for the index through which a worktree's files are saved.
	SnapshotIndex = "kitty-snapshot-index"
	// Attempt describes the git command that we are running on a worktree's files or index.
	Attempt = "kitty-attempt"
	// CommitList has the paths that git is being asked to commit.
	CommitList = "kitty-commit-list"
	// UsedMission names the mission that git kitty use has chosen in a user's checkout.
	UsedMission = "kitty-use.json"
)

// Journals returns the files that mark a worktree as one in which work is put together.
func Journals() []string { return []string{MergeJournal, QueueJournal, PreviewJournal, SubmitJournal} }
