package status

import "slices"

// StandsFor reports whether a commit is the one on record, or one from which clean catch-ups have led to that.
func (s *Standing) StandsFor(commit string) bool {
	return commit == s.Reviewed().Commit || slices.Contains(s.SameAs, commit)
}

// catchUp notes what the lane now holds. A hand-in or an approval of the commit
// that a clean catch-up began on goes on to the commit that it made.
func (s *Standing) catchUp(e *Event) {
	s.changeLane(e)
	if e.Git == nil || s.State.Final() {
		return
	}
	if s.Start != nil {
		s.Start = &Git{Commit: s.Start.Commit, Onto: e.Git.Onto, Inputs: e.Git.Inputs}
	}
	isOnRecord := e.Git.From != "" && e.Git.From == s.Reviewed().Commit
	if !isOnRecord || !s.State.isHandedIn() {
		return
	}
	s.SameAs = append(s.SameAs, e.Git.From)
	if s.HandIn != nil {
		s.HandIn = s.HandIn.at(e.Git)
	}
	if s.Approval != nil {
		s.supersedeApproval()
		s.Approval = s.Approval.at(e.Git)
	}
}

func (s *Standing) supersedeApproval() {
	if s.Approval != nil && s.Approval.Commit != "" {
		s.Superseded = append(s.Superseded, Revision{Commit: s.Approval.Commit, Base: s.Approval.Base, By: s.Approval.By})
	}
}

// at returns the same act, about other commits.
func (r Revision) at(commits *Git) *Revision {
	r.Commit = commits.Commit
	r.Base = commits.Base
	return &r
}
