package landed

import (
	"fmt"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/cache"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// rulesVersion must change whenever the same history would get another verdict.
const rulesVersion = "landings 3"

// earlierVerdicts lets a command read only the history that is new since the last
// one. It keeps the two verdicts that are common and last long: done work has
// landed, and open work has not arrived.
type earlierVerdicts struct {
	file    cache.File
	byWP    map[status.ID]earlierVerdict
	changed bool
	// since has the files that differ between an earlier tip and today's, or nil if the target has dropped that tip.
	since map[git.OID]*[]git.Change
}

type earlierVerdict struct {
	// About names all in the log that the verdict rests on, and Tip the target that it was given for.
	About   string
	Tip     git.OID
	Verdict landing.Verdict
	// Paths is the files that a later commit must change to alter it.
	Paths []string

	// holds is set if no later commit has.
	holds bool
}

// recall returns the last verdict on a work package. Its Tip is "" if there is none that the target has grown from.
func (s *survey) recall(wp *plan.WP) (earlierVerdict, error) {
	if s.earlier == nil {
		file := cache.File{CommonDir: s.repo.CommonDir, Name: places.LandingsCache(s.m.Slug), Key: rulesVersion}
		s.earlier = &earlierVerdicts{file: file, byWP: map[status.ID]earlierVerdict{}, since: map[git.OID]*[]git.Change{}}
		file.Read(&s.earlier.byWP)
	}
	e, found := s.earlier.byWP[wp.ID]
	if !found || e.About != s.about(wp) {
		return earlierVerdict{}, nil
	}
	if e.Tip == s.m.Tip {
		e.holds = true
		return e, nil
	}
	changes, err := s.changesSince(e.Tip)
	if err != nil || changes == nil {
		return earlierVerdict{}, err
	}
	e.holds = !history.NewPaths(e.Paths).ChangedBy(*changes)
	if e.holds {
		s.remember(wp, e.Verdict, e.Paths)
	}
	return e, nil
}

func (s *survey) changesSince(tip git.OID) (*[]git.Change, error) {
	if changes, asked := s.earlier.since[tip]; asked {
		return changes, nil
	}
	s.earlier.since[tip] = nil
	grown, err := s.repo.Contains(s.m.Tip, tip)
	if err != nil || !grown {
		return nil, err
	}
	changes, err := s.repo.Diff(tip, s.m.Tip)
	s.earlier.since[tip] = &changes
	return &changes, err
}

// remember keeps a verdict. One from a shallow clone could change when that is deepened.
func (s *survey) remember(wp *plan.WP, v landing.Verdict, paths []string) {
	if s.repo.Shallow() {
		return
	}
	s.earlier.byWP[wp.ID] = earlierVerdict{About: s.about(wp), Tip: s.m.Tip, Verdict: v, Paths: paths}
	s.earlier.changed = true
}

// about names the events and commits that a verdict rests on. For open work, those
// include whatever could carry it to the target: later work, and pull requests.
func (s *survey) about(wp *plan.WP) string {
	st := s.m.Of(wp)
	reviewed := st.Reviewed()
	about := fmt.Sprint(st.EventID, reviewed.Commit, s.repo.Has(git.OID(reviewed.Commit)), s.repo.Has(git.OID(reviewed.Base)))
	if st.State == status.Done {
		return about
	}
	if reviewed.Commit == "" {
		branch, _ := lanes.BranchOf(s.m, wp) // the search has just read it
		about += string(branch.Tip)
	}
	for _, other := range s.m.Plan.WPs {
		if lanes.MayBuildOn(s.m, other, wp) {
			about += " " + s.m.Of(other).EventID + s.m.Of(other).Reviewed().Commit
		}
	}
	for _, built := range record.PullRequestBuilt.In(s.m) {
		about += fmt.Sprint(" ", built.ID, s.repo.Has(git.OID(built.Value.Commit)), s.repo.Has(git.OID(built.Value.Onto)))
	}
	return about
}

func (e *earlierVerdicts) save() {
	if e != nil && e.changed {
		e.file.Write(e.byWP)
	}
}
