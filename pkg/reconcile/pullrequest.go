package reconcile

import (
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// PullRequestBuilt is the type of the record whose payload is a PullRequest.
const PullRequestBuilt = "PullRequestBuilt"

// PullRequest records a branch that merge --pr built. Its conflicts may have
// been resolved by hand, so it can land as something other than what was approved.
type PullRequest struct {
	Onto     git.OID `json:"onto"`
	Strategy string  `json:"strategy"`
	// Base to Commit is the code on the branch.
	Base   git.OID `json:"base"`
	Commit git.OID `json:"commit"`
	// Approved gives the approved commit of each work package on it.
	Approved map[status.ID]string `json:"approved"`
	// Paths and Digest say what the code came to, for a clone that has none of those commits.
	Paths  []string `json:"paths"`
	Digest string   `json:"digest"`
}

// PullRequests returns those on a mission's record that can be read, oldest first.
func PullRequests(m *store.Mission) (all []PullRequest) {
	for _, built := range record.PullRequestBuilt.In(m) {
		pr := built.Value
		all = append(all, PullRequest{
			Onto: git.OID(pr.Onto), Strategy: pr.Strategy, Base: git.OID(pr.Base), Commit: git.OID(pr.Commit),
			Approved: pr.Approved, Paths: pr.Paths, Digest: pr.Digest,
		})
	}
	return all
}

// Seal fills in Paths and Digest from Base and Commit.
func (pr *PullRequest) Seal(repo *git.Repo) error {
	changes, err := repo.Diff(pr.Base, pr.Commit)
	if err != nil {
		return err
	}
	pr.Paths = git.Paths(changes)
	pr.Digest, err = landed.Digest(repo, pr.Commit, pr.Paths)
	return err
}
