// Package requests says what the log knows of a mission's pull requests. It asks no forge.
package requests

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Request is the latest of a work package, or of a mission's documents, with all that its records have gathered.
type Request struct {
	record.Request
	Replaceable, FollowUps, Heard []string
	// Numbers has this request's, and those of the ones before it on its branch.
	Numbers []int
	// LandedHeads has the tip of each of those that has landed.
	LandedHeads []git.OID
	Feedback    []Feedback
}

// Feedback came from the forge when the work had been sent back already.
type Feedback struct{ At, Text string }

// Set is keyed by work package, and has the documents' under "".
type Set map[status.ID]*Request

// Of returns a mission's requests.
func Of(m *store.Mission) Set {
	all := Set{}
	for _, entry := range record.RequestChanged.In(m) {
		if all[entry.WP] == nil {
			all[entry.WP] = &Request{}
		}
		all[entry.WP].apply(entry)
	}
	return all
}

// For returns a work package's request, or for nil the documents'. It returns nil if there is none.
func (s Set) For(wp *plan.WP) *Request {
	if wp == nil {
		return s[""]
	}
	return s[wp.ID]
}

func (r *Request) apply(entry record.Entry[record.RequestChange]) {
	change := entry.Value
	isOldNews := r.Landed && r.Number != 0 && change.Number == r.Number // from a clone that had not heard yet
	if !isOldNews {
		r.Request = change.Request
	}
	r.Replaceable = append(r.Replaceable, change.Replaceable...)
	r.FollowUps = append(r.FollowUps, change.FollowUps...)
	r.Heard = append(r.Heard, change.Heard...)
	r.Numbers = append(r.Numbers, change.Number)
	if change.Landed {
		r.LandedHeads = append(r.LandedHeads, git.OID(change.Head))
	}
	if change.Feedback != "" {
		r.Feedback = append(r.Feedback, Feedback{At: entry.At, Text: change.Feedback})
	}
}

// IsOpen holds for no nil Request.
func (r *Request) IsOpen() bool { return r != nil && r.State == forge.Open }

// IsLive reports whether there is a request, and it has not landed.
func (r *Request) IsLive() bool { return r != nil && !r.Landed }

// MayReplace reports whether a push may drop a tip of the branch.
func (r *Request) MayReplace(tip git.OID) bool {
	return r != nil && (slices.Contains(r.Replaceable, string(tip)) || slices.Contains(r.LandedHeads, tip))
}

// Name returns what people call it.
func (r *Request) Name() string {
	if r.URL != "" {
		return r.URL
	}
	return r.Branch
}

// FollowUpCommits returns those of the follow-ups that this clone has.
func (r *Request) FollowUpCommits(repo *git.Repo) []*git.Commit {
	if r == nil {
		return nil
	}
	var commits []*git.Commit
	for _, id := range r.FollowUps {
		if commit, err := repo.Commit(git.OID(id)); err == nil && len(commit.Parents) == 1 {
			commits = append(commits, commit)
		}
	}
	return commits
}

// HasNews reports whether a commit of the mission's documents holds anything that has not landed.
func (s Set) HasNews(m *store.Mission, commit git.OID) (bool, error) {
	landed := []git.OID{m.Tip}
	if r := s.For(nil); r != nil {
		landed = append(landed, r.LandedHeads...)
	}
	if commit == "" {
		return false, nil
	}
	unlanded, err := m.Store().Repo.Commits(commit, landed...)
	return len(unlanded) > 0, err
}
