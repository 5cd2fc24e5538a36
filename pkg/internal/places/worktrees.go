package places

// Files in a worktree's own git directory.
const (
	// Kept marks a merge worktree whose merge is over, and which was in use at the time.
	Kept = "kitty-kept"
	// Attempt describes the git command that we are running on a worktree's files or index.
	Attempt = "kitty-attempt"
	// CommitList has the paths that git is being asked to commit.
	CommitList = "kitty-commit-list"
)

// RefsAttempt, in the common directory, is Attempt for a change to branches that are not checked out.
const RefsAttempt = State + "/refs-attempt"

// SubmoduleCommits is a prefix of refs in a submodule's repository. Each keeps
// a commit that was made in a worktree which has since been removed.
const SubmoduleCommits = Refs + "saved/"

// Journals returns the files that mark a worktree as one in which work is put together.
func Journals() []string { return []string{MergeJournal, QueueJournal, PreviewJournal, SubmitJournal} }
