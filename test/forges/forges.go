// Package forges starts forges on 127.0.0.1 for tests: the real Gitea, and stand-ins for GitHub
// and GitLab that follow their documentation. One story can be played on all three.
package forges

import "testing"

// The people on every forge.
const (
	// Dev owns each repository, and is the author in most stories.
	Dev = "dev"
	// Ann and Bob have write access. Ann is the one who merges, closes and edits.
	Ann = "ann"
	Bob = "bob"
	// Eve can only read.
	Eve = "eve"
)

var users = []string{Dev, Ann, Bob, Eve}

// Forge is a running server. Tests may share one, and run in parallel on it.
type Forge interface {
	// Kind is the value for git config kitty.forge.
	Kind() string
	// Site is the web address, without a final slash.
	Site() string
	// NewRepo makes an empty public repository, whose default branch is main. If one of its methods fails, so does t.
	NewRepo(t testing.TB, name string) Repo
}

// Repo is a repository, and what people do with it on the forge's pages.
type Repo interface {
	// Path is owner/name. On GitLab it has a subgroup.
	Path() string
	// URL is for cloning and pushing as a user, and has that user's token as its password.
	// For the user "" it has no credentials.
	URL(user string) string
	Token(user string) string
	// Protect refuses everybody's pushes to a branch. Requests can still be merged into it.
	Protect(branch string)
	// Fork copies the repository for a user other than Dev.
	Fork(user string) Repo

	// Approve and RequestChanges judge the request's present head. On GitLab, Eve's verdict leaves no trace.
	Approve(number int, user string)
	RequestChanges(number int, user, body string, comments ...Comment)
	// Remark leaves a review that has no verdict.
	Remark(number int, user, body string)
	// Dismiss takes back a user's latest verdict.
	Dismiss(number int, user string)
	// SetCheck reports a run of a check. GitLab has no summary of a job, and gives it as the reason for the failure.
	SetCheck(commit, name string, passed bool, summary string)

	// UpdateBranch merges the base into the request's branch, which must be behind it.
	UpdateBranch(number int)
	// Merge merges a request. If its branch is deleted, the open requests into that branch take over its base.
	Merge(number int, style MergeStyle, deleteBranch bool)
	Close(number int)
	EditBody(number int, body string)
	// Requests returns all of them, by their numbers.
	Requests() []Request
}

// MergeStyle is one of the three buttons.
type MergeStyle string

// The styles. Only the first makes a merge commit.
const (
	MergeCommit MergeStyle = "merge"
	Squash      MergeStyle = "squash"
	Rebase      MergeStyle = "rebase"
)

// Comment is a remark on a line.
type Comment struct {
	Path string
	Line int
	Body string
}

// Request is a pull request as the forge has it.
type Request struct {
	Number       int
	Branch, Base string
	// Title is without the prefix that marks a draft.
	Title, Body string
	// State is open, merged or closed.
	State string
	Draft bool
	Head  string
}

// The states of a Request.
const (
	open   = "open"
	merged = "merged"
	closed = "closed"
)
