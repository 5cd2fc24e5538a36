// Package forge is what we need of GitHub, GitLab and Gitea, in words that fit all three.
//
// Their client libraries are large, so they live in a program of their own, git-kitty-forge.
// A Session starts that and asks it, in JSON on its standard streams. Only that program sees the token.
package forge

import "time"

// Kind is a forge's API.
type Kind string

// The kinds. Forgejo has Gitea's API.
const (
	GitHub Kind = "github"
	GitLab Kind = "gitlab"
	Gitea  Kind = "gitea"
)

// Place is a repository on a forge.
type Place struct {
	Kind Kind
	// Site is the forge's address on the web, without a final slash.
	Site string
	// Repo is the repository that takes the requests, such as owner/name.
	Repo string
	// HeadRepo has their branches. It is Repo, or a fork of that.
	HeadRepo string
	// CredentialURL is what git's credential helpers are asked about. It may hold a password, and is never shown.
	CredentialURL string
}

// State is where a request stands.
type State string

// The states. They are stored in the log.
const (
	Open   State = "open"
	Merged State = "merged"
	Closed State = "closed"
)

// Request is a pull request, or a merge request.
type Request struct {
	Number int
	URL    string
	State  State
	Draft  bool
	Body   string
	// Base is the branch that it asks to be merged into.
	Base string
	// Head is its latest commit.
	Head string
	// MergeCommit is the last commit that its merge has put on Base, in whichever of the three ways.
	MergeCommit string
	MergedBy    string
}

// Proposal is a request that is yet to be opened.
type Proposal struct {
	Branch, Base string
	Title, Body  string
	Draft        bool
}

// Edit is a change to a request. What is nil stays as it is.
type Edit struct {
	Base, Body *string
	Reopen     bool
}

// Feedback is what people and machines have made of a request.
type Feedback struct {
	// Reviews has each person's latest verdict that has not been dismissed, oldest first.
	Reviews []Review
	// Failures has the checks whose latest run on the commit that was asked about has failed.
	Failures []Failure
}

// Review is one person's verdict on one commit.
type Review struct {
	// ID tells it from every other review of the request, and never changes.
	ID string
	By string
	At time.Time
	// Commit is the request's head at that time.
	Commit string
	// Approves is false for a request for changes.
	Approves bool
	// FromOutsider is set if the forge gives this person no say, as on a public repository where anybody can review.
	FromOutsider bool
	Body         string
	// Comments are those that go with a request for changes.
	Comments []Comment
}

// Comment is a remark on a line. Line is 0 if it is about the whole file.
type Comment struct {
	Path string
	Line int
	Body string
}

// Failure is a check that has failed.
type Failure struct {
	Name, URL string
	Summary   string
	Comments  []Comment
}

// Client is one repository's requests.
type Client interface {
	// Find returns the open request from a branch, or else the latest one that has ended, or nil.
	Find(branch string) (*Request, error)
	Get(number int) (*Request, error)
	// Create never opens a second request from a branch: if one is open, that is returned.
	Create(Proposal) (*Request, error)
	Update(number int, edit Edit) (*Request, error)
	Feedback(number int, commit string) (*Feedback, error)
}
