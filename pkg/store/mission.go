package store

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Mission is a mission as of one moment.
type Mission struct {
	ID, Slug string
	State
	// Tip is the target branch's, or "" if there is no such branch. See also ViaRequests.
	Tip git.OID
	// Folder is the copy of the mission's folder that counts.
	Folder *Folder

	store       *Store
	head        head
	viaRequests bool
	// documents is the tip of the mission's own branch, or "" if it has none.
	documents git.OID
	// copies are the tracked logs that were read beside the ref.
	copies []logCopy
	draft  draftInputs
	// events is the whole log, once it has been read; unsaved is the part that the ref lacks.
	events, unsaved []*status.Event
	// records gives the events of Notices, which are parsed when they are first asked for.
	records func() []*status.Event
}

// State is what a mission's log and plan add up to.
type State struct {
	// Plan is the pinned plan, or until there is one, what the mission's files say.
	Plan  *plan.Plan    `json:"plan"`
	Board *status.Board `json:"board"`
	// PlanEvent is the id of the event that pinned the plan, or "".
	PlanEvent string `json:"plan_event,omitempty"`
	// Finalized is set once we or Spec Kitty have finalized the mission.
	Finalized bool `json:"finalized,omitempty"`
	// Outdated is set for a mission that keeps its state outside the log.
	Outdated bool `json:"outdated,omitempty"`
	// Unreadable lists the files of an unpinned plan that could not be understood.
	Unreadable []fault.Problem `json:"unreadable,omitempty"`
	// Damage lists the lines of the tracked logs that are no events.
	Damage []fault.Problem `json:"damage,omitempty"`
	// Notices holds the lines of the records other than plans that we read.
	Notices []string `json:"notices,omitempty"`
	// Behind is set if the ref lacks events that the tracked logs have.
	Behind bool `json:"behind,omitempty"`
}

// Name returns what identifies the mission.
func (m *Mission) Name() Name { return Name{m.Slug, m.ID} }

// In returns the mission as it was read, for use with another handle on the same repository.
func (m *Mission) In(s *Store) *Mission {
	same := *m
	same.store = s
	return &same
}

// Store returns the store that the mission was read from.
func (m *Mission) Store() *Store { return m.store }

// HasLanded reports whether the target holds a commit. That is only evidence of a
// landing, since the commit may have been reverted.
func (m *Mission) HasLanded(commit git.OID) (bool, error) {
	return m.store.Repo.Contains(m.Tip, commit)
}

// Of returns a work package's standing.
func (m *Mission) Of(wp *plan.WP) *status.Standing { return m.Board.Of(wp.Code) }

// Open reports whether the mission has work that is neither done nor canceled.
func (m *Mission) Open() bool {
	return slices.ContainsFunc(m.Plan.WPs, func(wp *plan.WP) bool { return !m.Of(wp).State.Final() })
}

// Records returns the records of the given types, in order.
func (m *Mission) Records(types ...string) []*status.Event {
	parse := m.records
	if parse == nil { // the mission was not read from a store
		parse = parseOnce(m.Notices)
	}
	var wanted []*status.Event
	for _, e := range parse() {
		if slices.Contains(types, e.Type) {
			wanted = append(wanted, e)
		}
	}
	return wanted
}

func (m *Mission) setNotices(lines []string) {
	m.Notices = lines
	m.records = parseOnce(lines)
}

func parseOnce(lines []string) func() []*status.Event {
	return sync.OnceValue(func() []*status.Event {
		events, _ := status.Parse([]byte(strings.Join(lines, "\n"))) // they were sound when they were noticed
		return events
	})
}

// Events returns the whole log, in order.
func (m *Mission) Events() ([]*status.Event, error) {
	if m.events == nil {
		if err := m.readEvents(); err != nil {
			return nil, err
		}
	}
	return m.events, nil
}

// Command returns a git kitty command line about this mission, for a hint.
func (m *Mission) Command(words ...string) string {
	flag := []string{"--mission", m.Slug}
	if strings.HasPrefix(m.Slug, "-") {
		flag = []string{"--mission=" + m.Slug}
	}
	return text.Command(slices.Concat([]string{"git", "kitty"}, words, flag)...)
}

// Warnings returns what is amiss with the mission as it was read.
func (m *Mission) Warnings() []fault.Warning {
	var warnings []fault.Warning
	for _, p := range slices.Concat(m.Damage, m.Unreadable) {
		warnings = append(warnings, fault.Warn(p.Code, "%s", p.Message))
	}
	if m.Outdated {
		warnings = append(warnings, fault.Warn(fault.MigrationRequired, "%v", m.outdated()))
	}
	return warnings
}

func (m *Mission) outdated() error {
	return fault.New(fault.MigrationRequired, "%s keeps its state in an older layout, which is not read. Run git kitty upgrade to continue.", m.Slug).
		Try("git kitty upgrade")
}

// Workable fails unless the mission has a plan that work can be recorded against.
func (m *Mission) Workable() error {
	switch {
	case m.Outdated:
		return m.outdated()
	case len(m.Unreadable) > 0:
		return fault.Join(m.Unreadable).Try(m.Command("finalize", "--validate-only"))
	case !m.Finalized:
		return fault.New(fault.NotFinalized, "%s has no finalized plan yet", m.Slug).Try(m.Command("finalize"))
	}
	return nil
}

// NeedTarget fails unless the target branch exists.
func (m *Mission) NeedTarget() error {
	if m.Tip != "" {
		return nil
	}
	target := m.Plan.Target
	if m.store.Checkout(target) != nil {
		return fault.New(fault.NoCommits, "the target branch %s has no commits yet", target).Try(`git commit --allow-empty -m "Initial commit"`)
	}
	e := fault.New(fault.TargetNotFound, "the target branch %q of %s does not exist; create it, or choose another with git kitty mission set-target", target, m.Slug)
	if target == "" {
		e.Message = m.Slug + " names no target_branch in its " + plan.MetaFile + "; choose one with git kitty mission set-target"
	}
	if remote, _ := m.store.Repo.Ref("refs/remotes/origin/" + target); remote != "" {
		return e.Try(text.Command("git", "branch", target, "origin/"+target))
	}
	if w := m.store.FindWorktree(func(w *git.Worktree) bool { return w.Path == m.store.Top && w.Branch != "" }); w != nil {
		return e.Try(m.Command("mission", "set-target", w.Branch))
	}
	return e.Try("git branch --list")
}

// Source returns one of the plan's files as it was pinned, or if this clone
// lacks that, as it is now.
func (m *Mission) Source(name string) ([]byte, error) {
	if id := git.OID(m.Plan.Sources[name]); m.store.Repo.Has(id) {
		return m.store.Repo.Blob(name, id)
	}
	return m.Folder.Read(name)
}

// Drift returns the plan's files that have changed on the target branch since it was pinned.
func (m *Mission) Drift() ([]string, error) {
	if m.PlanEvent == "" || !m.Folder.OnTarget {
		return nil, nil
	}
	content, err := m.Folder.Sources()
	if err != nil {
		return nil, err
	}
	now := m.store.Fingerprint(content)
	all := maps.Clone(now)
	maps.Copy(all, m.Plan.Sources)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return now[name] == m.Plan.Sources[name] }), nil
}

// Committed returns the mission's folder as committed on its Home, or nil.
func (m *Mission) Committed() (*Folder, error) {
	branch, tip := m.Home()
	return m.store.committedFolder(m.Slug, branch, tip)
}

// Dir returns where the mission's folder is on disk, or would be.
func (m *Mission) Dir() string {
	if m.Folder.tree == "" {
		return m.Folder.Path
	}
	if m.HasOwnBranch() {
		return filepath.Join(m.store.DocumentsPath(m.Slug), m.Plan.Dir())
	}
	return cmp.Or(m.store.findFolder(m.Slug), FolderAt(m.store.Root, m.Slug).Path)
}

// Root returns the project's folder in the checkout that Dir is in.
func (m *Mission) Root() string { return filepath.Dir(filepath.Dir(m.Dir())) }

// Write writes a file in the mission's folder on disk, and returns its path.
func (m *Mission) Write(name string, data []byte) (string, error) {
	if err := m.NeedFolder(); err != nil {
		return "", err
	}
	if !isDir(m.Dir()) && m.ViaRequests() {
		return "", fault.New(fault.TargetNotCheckedOut, "no worktree has the folder of %s; snapshot makes one", m.Slug).Try(m.Command("snapshot"))
	}
	if !isDir(m.Dir()) {
		return "", fault.New(fault.TargetNotCheckedOut, "no checkout has the folder of %s", m.Slug).Try(text.Command("git", "-C", m.store.Root, "switch", m.Plan.Target))
	}
	return filepath.Join(m.Dir(), name), files.Write(m.Root(), filepath.Join(plan.Dir(m.Slug), name), data)
}

// Ref returns the commit that the mission's ref is at, or "".
func (m *Mission) Ref() git.OID { return m.head.commit }
