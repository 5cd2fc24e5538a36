package workflow

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/ident"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/ownership"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

const taskCode status.Code = "WP01"

// planTask makes a mission of one work package, on a ref alone.
func planTask(s *store.Store, req TaskRequest, attempt *taskAttempt) (*store.Mission, *plan.WP, error) {
	if m, wp := attempt.planned(req.Title); m != nil {
		return m, wp, nil
	}
	ground, err := groundOf(s, req)
	if err != nil {
		return nil, nil, err
	}
	name, err := nameTask(s, req.Title)
	if err != nil {
		return nil, nil, err
	}
	file, data := req.file(taskCode, nil)
	content := map[string][]byte{file: data}
	compiled, err := ground.compile(s, name, req.Title, content)
	if err != nil {
		return nil, nil, err
	}

	if err := attempt.choose(name, taskCode); err != nil {
		return nil, nil, err
	}
	m, err := s.Begin(name, attempt.actor, func(tx *store.Tx) error {
		tx.Pin(compiled, content)
		tx.Move(compiled.WPs[0], status.Event{From: status.Genesis, To: status.Planned})
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	noteTwin(m)
	return m, m.Plan.WPs[0], nil
}

// noteTwin warns if an open task has the same name but for its id, since no shorter name then fits either.
func noteTwin(m *store.Mission) {
	s := m.Store()
	stem := m.Slug[:len(m.Slug)-idInFolder]
	given, _ := fs.Glob(os.DirFS(filepath.Join(s.Repo.CommonDir, places.FolderNames)), stem+"????????") // a name is letters, digits and hyphens
	for _, name := range given {
		if name == m.Slug {
			continue
		}
		twin, err := s.Find(name)
		if err == nil && twin.Plan.Task && twin.Open() {
			s.Note(fault.Warn(fault.MissionAmbiguous, "%s has the same name, so give each in full; if this one is a slip, run: %s", name, spell.On(m, m.Plan.WPs[0], "drop")))
			return
		}
	}
}

// taskGround is what a new task starts from.
type taskGround struct {
	target string
	tip    git.OID
	// after is the id of the task that it is built on, or "".
	after string
}

// groundOf takes the target from the request, else from the work that the new task is built on or is asked for from, else from the checkout.
func groundOf(s *store.Store, req TaskRequest) (ground taskGround, err error) {
	ground.target = req.Target
	if req.After != "" {
		earlier, err := findEarlierTask(s, req)
		if err != nil {
			return ground, err
		}
		ground.target, ground.after = earlier.Plan.Target, earlier.ID
	}
	if token, _ := binding.Bound(s.Repo.Here()); token != nil && ground.target == "" { // a damaged binding names no target
		here, err := token.Mission(s)
		if err != nil {
			return ground, err
		}
		ground.target = here.Plan.Target
	}
	if ground.target, err = chooseTarget(s, s.Home(), ground.target); err != nil {
		return ground, err
	}
	ground.tip, err = s.Repo.Branch(ground.target)
	if err == nil && ground.tip == "" {
		err = fault.New(fault.NoCommits, "%s has no commits yet, so a task has nothing to start from", ground.target).Try(`git commit --allow-empty -m "Initial commit"`)
	}
	return ground, err
}

func findEarlierTask(s *store.Store, req TaskRequest) (*store.Mission, error) {
	earlier, wp, err := binding.Selector{WP: req.After}.FindWP(s)
	switch {
	case err != nil:
		return nil, err
	case !earlier.Plan.Task:
		return nil, fault.New(fault.Usage, "%s is part of a mission; to build on it, add the new work to that with --mission %s", wp.Code, earlier.Slug).Try("git kitty help task")
	case earlier.Of(wp).State == status.Canceled:
		return nil, fault.New(fault.DependencyNotReady, "%s was dropped, so nothing can be built on it", earlier.Slug).Try("git kitty status --all")
	case req.Target != "" && req.Target != earlier.Plan.Target:
		return nil, fault.New(fault.Usage, "%s lands on %s, and so must what is built on it", earlier.Slug, earlier.Plan.Target).Try("git kitty help task")
	}
	return earlier, nil
}

func nameTask(s *store.Store, title string) (store.Name, error) {
	release, err := s.Lock(createLock)
	if err != nil {
		return store.Name{}, err
	}
	defer release()
	return reserveName(s, shortName(title)+"-")
}

// compile gives a task's file the checks that finalize gives a mission's.
func (g taskGround) compile(s *store.Store, name store.Name, title string, content map[string][]byte) (*plan.Plan, error) {
	policy, err := s.Policy(g.target)
	if err != nil {
		return nil, err
	}
	s.NoteOthers()
	tree := treeAt(s, g.tip, s.Root)
	meta := plan.Meta{ID: name.ID, Slug: name.Slug, Name: title, Type: plan.DefaultType, Target: g.target}
	setting := plan.Setting{
		Board:  status.Reduce(nil),
		Shared: policy.Ownership.Shared,
		Tree:   tree,
		NewID:  func() status.ID { return status.ID(ident.New(s.Now())) },
	}
	compiled, err := plan.Read(plan.Folder{Meta: meta, Files: content, Prefix: s.Prefix}).Compile(setting)
	if err != nil {
		return nil, err
	}
	compiled.Task, compiled.After = true, g.after

	wp := compiled.WPs[0]
	if wp.Unscoped {
		return compiled.Plan, tree.err
	}
	for _, pattern := range ownership.NewManifest(wp.Owned...) {
		if nearest, missed := tree.Miss(pattern); missed && nearest != "" {
			s.Note(fault.Warn(fault.PatternMatchesNone, "%s matches no file; did you mean %s?", s.Prefix.Typed(pattern.String()), s.Prefix.Typed(nearest)))
		}
	}
	if err := warnOfOtherMissions(s, name, compiled.Plan, compiled.Holdings(compiled.Board, setting.Shared), tree.IsFile); err != nil {
		return nil, err
	}
	return compiled.Plan, tree.err
}
