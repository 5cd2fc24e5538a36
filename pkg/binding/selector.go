package binding

import (
	"cmp"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/using"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Selector is what a caller said about identity. What it leaves open is taken
// from the binding of the current worktree, then from git kitty use, or is an error.
type Selector struct {
	Context string `json:"context,omitempty" jsonschema:"a token from implement or context resolve; names a work package and its mission"`
	Mission string `json:"mission,omitempty" jsonschema:"a mission's folder name or id, or a prefix of either"`
	WP      string `json:"wp,omitempty" jsonschema:"a work package's code, such as WP01, or a task's name"`
}

const howToResolve = "get a token with git kitty context resolve --wp WP --mission MISSION"

// NamesMission reports whether the selector or the worktree names a mission.
func (sel Selector) NamesMission(s *store.Store) bool {
	return sel.Context != "" || sel.Mission != "" || impliesMission(s.Project)
}

// NamesMissionIn is NamesMission for a folder whose project is not open.
func (sel Selector) NamesMissionIn(dir string) bool {
	if sel.Context != "" || sel.Mission != "" {
		return true
	}
	p, err := project.Locate(dir)
	if err != nil {
		return false
	}
	defer p.Close()
	return impliesMission(p)
}

// impliesMission also holds where what says so is damaged, so that the command reports that.
func impliesMission(p *project.Project) bool {
	w := p.Repo.Here()
	token, err := Bound(w)
	if token != nil || err != nil {
		return true
	}
	used, err := using.In(p, w)
	return used != nil || err != nil
}

// FindMission returns the selected mission, and notes its warnings.
func (sel Selector) FindMission(s *store.Store) (*store.Mission, error) {
	m, _, err := sel.Find(s)
	return m, err
}

// FindWP returns the selected work package.
func (sel Selector) FindWP(s *store.Store) (*store.Mission, *plan.WP, error) {
	m, wp, err := sel.Find(s)
	if err == nil && wp == nil {
		err = fault.New(fault.ContextRequired, "no work package is named: give its code, or pass --context TOKEN; %s", howToResolve).Try(resolveHint(s, m, ""))
	}
	if err != nil {
		return nil, nil, err
	}
	return m, wp, m.Workable()
}

// Find returns the selected mission, and the work package if one is named.
func (sel Selector) Find(s *store.Store) (m *store.Mission, wp *plan.WP, err error) {
	m, wp, err = sel.FindQuietly(s)
	if err == nil {
		s.Note(m.Warnings()...)
	}
	return m, wp, err
}

func (sel Selector) byToken(s *store.Store) (*store.Mission, *plan.WP, error) {
	t, err := lookUp(s, strings.TrimSpace(sel.Context))
	if err != nil {
		return nil, nil, err
	}
	m, err := t.Mission(s)
	if err == nil {
		err = t.checkFresh(m)
	}
	if err != nil {
		return nil, nil, err
	}
	code, _ := status.ParseCode(sel.WP)
	contradicted := sel.WP != "" && code != t.Code && sel.WP != string(t.WP) && !namesTask(m, sel.WP)
	if sel.Mission != "" {
		named, err := s.Find(sel.Mission)
		if err != nil {
			return nil, nil, err
		}
		contradicted = contradicted || named.ID != m.ID
	}
	if contradicted {
		return nil, nil, fault.New(fault.ContextInvalid, "the token is for %s of %s, and the arguments name something else; give one or the other", t.Code, m.Slug).
			Try("git kitty context show --context " + t.Token)
	}
	return m, m.Plan.ByID(t.WP), nil
}

func (sel Selector) byArguments(s *store.Store) (*store.Mission, *plan.WP, error) {
	if sel.Mission == "" && sel.WP != "" && !namesWP(sel.WP) {
		return byName(s, sel.WP)
	}

	bound, bindingErr := Bound(s.Repo.Here())
	var m *store.Mission
	var err error
	switch {
	case sel.Mission != "":
		m, err = s.Find(sel.Mission)
	case bindingErr != nil:
		err = bindingErr
	case bound != nil:
		m, err = bound.Mission(s)
	default:
		m, err = sel.usedMission(s)
	}
	if err != nil {
		return nil, nil, err
	}

	switch {
	case sel.WP != "":
		wp, err := Lookup(m, sel.WP)
		return m, wp, err
	case m.Plan.Task:
		return m, m.Plan.WPs[0], nil
	case bound != nil && bound.MissionID == m.ID:
		return m, m.Plan.ByID(bound.WP), nil // a worktree follows its work package through renumbering
	}
	return m, nil, nil
}

func (sel Selector) usedMission(s *store.Store) (*store.Mission, error) {
	used, err := using.In(s.Project, s.Repo.Here())
	if err != nil {
		return nil, err
	}
	if used == nil {
		return nil, fault.New(fault.ContextRequired, "which work is meant? Give a task's name or --mission MISSION, or run this in its worktree; git kitty use MISSION saves typing the flag.\n"+
			"A program may pass --context TOKEN instead: %s", howToResolve).Try(resolveHint(s, nil, sel.WP))
	}
	m, err := s.Read(*used)
	if fault.Is(err, fault.MissionNotFound) {
		return nil, fault.New(fault.ContextStale, "this checkout uses the mission %s, which is gone", used.Slug).Try("git kitty use --none")
	}
	return m, err
}

// Lookup returns the work package that a code or an id names. A task's also goes by the task's name.
func Lookup(m *store.Mission, name string) (*plan.WP, error) {
	code, _ := status.ParseCode(name)
	if wp := cmp.Or(m.Plan.WP(code), m.Plan.ByID(status.ID(name))); wp != nil {
		return wp, nil
	}
	if namesTask(m, name) {
		return m.Plan.WPs[0], nil
	}
	if err := m.Workable(); err != nil {
		return nil, err
	}
	codes := plan.Codes(m.Plan.WPs)
	return nil, fault.New(fault.WPNotFound, "%s has no work package %q in its plan, only %s", m.Slug, name, text.List(codes)).
		With(fault.Details{Mission: m.Slug, Candidates: text.Strings(codes)}).Try(m.Command("status"))
}

// resolveHint returns a context resolve that would work, or where that takes a
// choice between missions, the command that lists them.
func resolveHint(s *store.Store, m *store.Mission, wp string) string {
	if m == nil {
		if names, _ := s.Names(); len(names) == 1 { // the error at hand matters more than any here
			m, _ = s.Read(names[0])
		}
	}
	if m == nil || m.Workable() != nil || len(m.Plan.WPs) == 0 {
		return "git kitty mission list"
	}
	code, _ := status.ParseCode(wp)
	example := cmp.Or(m.Plan.WP(code), append(m.Plan.Startable(m.Board), m.Plan.WPs[0])[0])
	return m.Command("context", "resolve", "--wp", string(example.Code))
}
