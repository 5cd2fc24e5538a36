package record

import (
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
)

// Request is a pull request that submit has made, as it was last seen.
type Request struct {
	// Branch and Base are named as on the remote.
	Branch string `json:"branch"`
	Base   string `json:"base"`
	// Number is 0 while only the branch is known to be there.
	Number int         `json:"number,omitempty"`
	URL    string      `json:"url,omitempty"`
	State  forge.State `json:"state"`
	Draft  bool        `json:"draft,omitempty"`

	// Head is the branch's tip.
	Head string `json:"head"`
	// Pushed is the last commit that submit has put there, and Onto what that was built on.
	Pushed string `json:"pushed"`
	Onto   string `json:"onto"`
	// Work is the hand-in or the approval for which submit last ran.
	Work  string `json:"work,omitempty"`
	Tests Tests  `json:"tests,omitzero"`

	MergeCommit string `json:"merge_commit,omitempty"`
	MergedBy    string `json:"merged_by,omitempty"`
	// Landed is set once MergeCommit has been seen in the target. Later work then needs a new request.
	Landed bool `json:"landed,omitempty"`
	// FromFork is set if its branch is in another repository than its base.
	FromFork bool `json:"from_fork,omitempty"`
}

// Tests is a run of merge.test_command.
type Tests struct {
	Command string `json:"command"`
	Commit  string `json:"commit"`
	Passed  bool   `json:"passed"`
}

// RequestChange is about the request of the record's work package or, if it names none, of the mission's documents.
// Its Request replaces the one before. Its lists add to the earlier ones, so that two clones lose none of each other's.
type RequestChange struct {
	Request
	// Replaceable is tips of the branch that may be pushed over: we made them, or the work has all that they hold.
	Replaceable []string `json:"replaceable,omitempty"`
	// FollowUps is commits that others have pushed.
	FollowUps []string `json:"follow_ups,omitempty"`
	// Heard names the reviews and the failed checks that have been acted on.
	Heard []string `json:"heard,omitempty"`
	// Feedback is for work that had been sent back already.
	Feedback string `json:"feedback,omitempty"`
	Note     string `json:"note,omitempty"`
}
