package workflow

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/ownership"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// OwnRequest asks for a work package to own more.
type OwnRequest struct {
	Subject
	Patterns []string `json:"patterns" jsonschema:"relative to the repository's root"`
	Note     string   `json:"note,omitempty"`
	Force    bool     `json:"force,omitempty" jsonschema:"widen work that another agent holds, on the record"`
}

// Widened is a work package's manifest after own add.
type Widened struct {
	About
	Added []string `json:"added"`
	Owned []string `json:"owned_files"`
	fault.Notes
}

// Own widens a manifest mid-flight, with finalize's checks, on the record.
func Own(s *store.Store, req OwnRequest) (*Widened, error) {
	who, err := req.actor(s)
	if err != nil {
		return nil, err
	}
	r := &Widened{}
	var gained plan.Holding
	var tree *targetTree
	m, wp, err := req.update(s, func(tx *store.Tx, wp *plan.WP) error {
		widen := moves.Request{Verb: moves.Widen, WP: wp, Actor: who, Force: req.Force}
		if _, err := decide(tx, question{Request: widen}); err != nil {
			return err
		}
		policy, err := s.Policy(tx.Plan.Target)
		if err != nil {
			return err
		}
		r.Added, tree = nil, newTargetTree(s, tx.Mission)
		for _, typed := range req.Patterns {
			if e := plan.CheckPattern(wp, typed); e != nil {
				return e.Try("git kitty own add --help")
			}
			if p := ownership.Clean(typed); !slices.Contains(slices.Concat(wp.Patterns(tx.Board), r.Added), p) {
				r.Added = append(r.Added, p)
			}
		}
		gained = plan.Hold(wp, r.Added, policy.Ownership.Shared)
		for _, held := range tx.Plan.Holdings(tx.Board, policy.Ownership.Shared) {
			if o, clash := gained.Overlap(held, tree.IsFile); clash && held.WP != wp && !tx.Plan.Permits(o) {
				return fault.New(fault.OwnedFilesOverlap, "%s; leave that to %s, or change the plan and finalize again", o, held.WP.Code).
					With(fault.Details{WPs: []string{string(wp.Code), string(held.WP.Code)}, Path: o.Path}).Try(tx.Command("topology"))
			}
		}
		if len(r.Added) > 0 {
			tx.Annotate(wp, status.Delta{Owns: r.Added, Note: req.Note})
		}
		return tree.err
	})
	if err != nil {
		return nil, err
	}
	r.About, r.Owned = About{m.Slug, wp.Code}, wp.Patterns(m.Board)
	return r, warnOfOtherMissions(s, m.ID, []plan.Holding{gained}, tree.IsFile)
}

// openMission is what is needed of a mission after its reader has moved on.
type openMission struct {
	id, slug string
	plan     *plan.Plan
	board    *status.Board
}

func openMissions(s *store.Store) ([]*openMission, error) {
	all, err := store.All(s, func(_ *store.Store, _ store.Name, m *store.Mission, err error) *openMission {
		if err != nil || !m.Finalized || m.Outdated || !m.Open() {
			return nil
		}
		return &openMission{m.ID, m.Slug, m.Plan, m.Board}
	})
	return slices.DeleteFunc(all, func(m *openMission) bool { return m == nil }), err
}

// warnOfOtherMissions notes where unfinished work of other missions owns the same paths.
func warnOfOtherMissions(s *store.Store, missionID string, ours []plan.Holding, isFile func(string) bool) error {
	const mostReported = 20
	missions, err := openMissions(s)
	found := 0
	for _, other := range missions {
		if other.id == missionID {
			continue
		}
		for _, theirs := range other.plan.Holdings(other.board, nil) {
			for _, held := range ours {
				o, clash := held.Overlap(theirs, isFile)
				if !clash {
					continue
				}
				if found++; found > mostReported {
					s.Note(fault.Warn(fault.CrossMissionOverlap, "there are more overlaps with other missions; git kitty own who names a path's owners"))
					return nil
				}
				s.Note(fault.Warn(fault.CrossMissionOverlap, "%s and %s of the mission %s both own %s, and may conflict when they land", o.A.Code, o.B.Code, other.slug, o.Path))
			}
		}
	}
	return err
}

// Ownership names the owners of paths.
type Ownership struct {
	Paths []PathOwners `json:"paths"`
	fault.Notes
}

// PathOwners is who owns one repository path.
type PathOwners struct {
	Path   string  `json:"path"`
	Owners []Owner `json:"owners"`
	// Shared is set if any work package may touch it.
	Shared bool `json:"shared"`
}

// Owner is a work package that owns a path.
type Owner struct {
	About
	State status.State `json:"lane"`
	Agent status.Actor `json:"agent"`
}

// Who names the owners of paths, which are absolute or relative to dir: in the
// mission that the selector names, or else in every open one.
func Who(s *store.Store, sel binding.Selector, dir string, paths []string) (*Ownership, error) {
	var missions []*openMission
	var err error
	target := ""
	if sel.Context != "" || sel.Mission != "" {
		m, err := sel.FindMission(s)
		if err != nil {
			return nil, err
		}
		missions, target = []*openMission{{m.ID, m.Slug, m.Plan, m.Board}}, m.Plan.Target
	} else if missions, err = openMissions(s); err != nil {
		return nil, err
	}
	policy, err := s.Policy(target)
	if err != nil {
		return nil, err
	}
	r := &Ownership{}
	for _, typed := range paths {
		path, err := s.RepoPath(dir, typed)
		if err != nil {
			return nil, err
		}
		entry := PathOwners{Path: path, Shared: ownership.NewManifest(policy.Ownership.Shared...).Owns(path)}
		for _, m := range missions {
			for _, wp := range m.plan.Owners(path, m.board) {
				st := m.board.Of(wp.Code)
				entry.Owners = append(entry.Owners, Owner{About{m.slug, wp.Code}, st.State, st.Agent})
			}
		}
		r.Paths = append(r.Paths, entry)
	}
	return r, nil
}
