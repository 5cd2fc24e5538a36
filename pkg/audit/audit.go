// Package audit holds a range of commits to the manifests and the approvals in
// the missions' logs. It works in a bare repository and in a plain clone.
package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Request names the commits to check.
type Request struct {
	// Range is BASE..HEAD. As for git, a side that is left out is HEAD.
	Range string
	// Selector, if it names a mission, makes the commits of any other a problem.
	binding.Selector
}

// Report is the verdict on a range.
type Report struct {
	Base     git.OID         `json:"base"`
	Head     git.OID         `json:"head"`
	OK       bool            `json:"ok"`
	Commits  int             `json:"commits"`
	Work     []Work          `json:"work_packages"`
	Problems []fault.Problem `json:"problems"`
	fault.Outcome
	fault.Notes
}

// Work is the part of a range that one work package made.
type Work struct {
	Mission        string       `json:"mission_slug"`
	WP             status.Code  `json:"wp_id"`
	Commits        []git.OID    `json:"commits"`
	ApprovedBy     status.Actor `json:"approved_by"`
	SelfApproved   bool         `json:"self_approved"`
	ForcedApproval bool         `json:"forced_approval"`
	// ResolvedBy settled conflicts in ResolvedPaths as the work landed. The approval does not cover that.
	ResolvedBy    status.Actor `json:"resolved_by"`
	ResolvedPaths []string     `json:"resolved_paths"`
	// FollowUps were pushed to its pull request by others, and merged with it. The approval does not cover those either.
	FollowUps []git.OID `json:"follow_up_commits"`
}

// Check judges each commit that is in HEAD and not in BASE. The rules are the
// config's as BASE has it. Nothing is written.
func Check(s *store.Store, req Request) (*Report, error) {
	base, head, err := resolve(s.Repo, req.Range)
	if err != nil {
		return nil, err
	}
	missions, err := missionsOf(s, req.Selector, base, head)
	if err != nil {
		return nil, err
	}
	data, err := s.Repo.ReadFile(base, s.Prefix.Path(project.ConfigFile))
	if err != nil {
		return nil, err
	}
	policy, _, err := s.ParseConfig(base.Short()+":"+project.ConfigFile, data)
	if err != nil {
		return nil, err
	}
	scratch, err := s.Repo.Scratch()
	if err != nil {
		return nil, err
	}
	defer scratch.Close()

	r := &Report{Base: base, Head: head}
	shares, strays, err := attribute(s, scratch, missions, r)
	if err != nil {
		return nil, err
	}
	if strays, err = withoutOthersWork(s, scratch, r, strays); err != nil {
		return nil, err
	}
	for _, share := range shares {
		if err := r.judge(share, policy); err != nil {
			return nil, err
		}
	}
	for _, c := range strays {
		r.Problems = append(r.Problems, fault.Problem{
			Code: fault.CommitUnapproved, Paths: c.paths(), Hint: "git show --stat " + string(c.ID),
			Message: fmt.Sprintf("%s is from no work package that this repository's logs know, and changes %s", c, text.List(c.paths())),
		})
	}
	if r.OK = r.Problems == nil; !r.OK {
		r.Fail(fault.Join(r.Problems))
	}
	return r, nil
}

func resolve(repo *git.Repo, typed string) (base, head git.OID, err error) {
	from, to, isRange := strings.Cut(typed, "..")
	if !isRange {
		return "", "", fault.New(fault.Usage, "%q is not a range; give BASE..HEAD", typed).Try("git kitty help check")
	}
	var ends [2]git.OID
	for i, revision := range []string{from, strings.TrimPrefix(to, ".")} {
		if ends[i], err = repo.Resolve(cmp.Or(revision, "HEAD")); err != nil {
			return "", "", fault.New(fault.CommitMissing, "this repository has no commit called %q; fetch it first", revision).Try("git branch --all")
		}
	}
	shared, err := repo.MergeBases(ends[0], ends[1])
	if err == nil && len(shared) == 0 && repo.Shallow() {
		err = fault.New(fault.CommitMissing, "this clone is too shallow to show where the range %s begins", typed).Try("git fetch --unshallow")
	}
	return ends[0], ends[1], err
}

// withoutOthersWork leaves out the commits that an approval in another project of the repository covers.
func withoutOthersWork(s *store.Store, scratch *git.Repo, r *Report, strays []*commit) ([]*commit, error) {
	if len(strays) == 0 {
		return nil, nil
	}
	covered := map[git.OID]bool{}
	for _, other := range s.Others() {
		missions, err := other.InCommits(r.Base, r.Head)
		if err != nil {
			return nil, err
		}
		shares, _, err := attribute(other, scratch, missions, r)
		if err != nil {
			return nil, err
		}
		for _, share := range shares {
			for _, c := range share.commits {
				if c.covered {
					covered[c.ID] = true
				}
			}
		}
	}
	return slices.DeleteFunc(strays, func(c *commit) bool { return covered[c.ID] }), nil
}

func missionsOf(s *store.Store, sel binding.Selector, base, head git.OID) ([]*store.Mission, error) {
	missions, err := s.InCommits(base, head)
	if err != nil || sel == (binding.Selector{}) {
		return missions, err
	}
	named, err := sel.FindMission(s)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(missions, func(m *store.Mission) bool { return m.Slug != named.Slug }), nil
}

func (r *Report) judge(sh *share, policy project.Config) error {
	m, code, st := sh.m, sh.wp.Code, sh.m.Of(sh.wp)
	refuse := func(why fault.Code, paths []string, hint, format string, args ...any) {
		r.Problems = append(r.Problems, fault.Problem{Code: why, WP: string(code), Paths: paths, Hint: hint, Message: fmt.Sprintf(format, args...)})
	}
	approval := cmp.Or(st.Approval, &status.Revision{})
	work := Work{Mission: m.Slug, WP: code, ApprovedBy: approval.By, SelfApproved: st.SelfApproved(), ForcedApproval: approval.Forced}
	if resolution := sh.resolution(); resolution != nil {
		work.ResolvedBy, work.ResolvedPaths = resolution.By, resolution.Paths
	}
	work.FollowUps = sh.unapprovedFollowUps()
	var uncovered []string
	for _, c := range sh.commits {
		if work.Commits = append(work.Commits, c.ID); !c.covered {
			uncovered = append(uncovered, c.String())
		}
	}
	r.Work = append(r.Work, work)

	paths, err := sh.outside(policy.Ownership.Shared)
	if err != nil {
		return err
	}
	if len(paths) > 0 {
		message := fmt.Sprintf("%s of %s may not change %s; it %s", code, m.Slug, text.List(paths), spell.Files(m, sh.wp))
		switch policy.Ownership.Enforce {
		case project.EnforceBlock:
			refuse(fault.OwnershipViolation, paths, text.Command(slices.Concat([]string{"git", "log", "--stat", r.Base.Short() + ".." + r.Head.Short(), "--"}, paths)...), "%s", message)
		case project.EnforceWarn:
			r.Note(fault.Warn(fault.OwnershipViolation, "%s", message))
		}
	}
	switch {
	case uncovered != nil && st.Approval != nil:
		refuse(fault.ApprovalStale, nil, m.Command("log", string(code)), "the approval of %s of %s does not cover %s", code, m.Slug, text.List(uncovered))
	case uncovered != nil:
		refuse(fault.CommitUnapproved, nil, m.Command("log", string(code)), "%s of %s is %s, so no approval covers %s", code, m.Slug, st.State, text.List(uncovered))
	case st.SelfApproved() && policy.Review.Independent:
		refuse(fault.SelfApproval, nil, m.Command("log", string(code)), "%s of %s was approved by its own author, %s", code, m.Slug, st.Approval.By)
	}
	return nil
}
