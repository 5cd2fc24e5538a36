package workflow

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/documents"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/ident"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/internal/speckitty"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// FinalizeRequest asks for a mission's files to become its plan.
type FinalizeRequest struct {
	Subject
	ValidateOnly bool   `json:"validate_only,omitempty" jsonschema:"check the plan, and write nothing"`
	Message      string `json:"message,omitempty" jsonschema:"for the commit, in place of ours"`
}

// Finalized is a plan that passed.
type Finalized struct {
	Slug         string              `json:"mission_slug"`
	ID           string              `json:"mission_id"`
	Target       string              `json:"target_branch"`
	ValidateOnly bool                `json:"validate_only"`
	Count        int                 `json:"wp_count"`
	Lanes        []plan.LaneInfo     `json:"lanes"`
	Planning     []status.Code       `json:"planning_artifact_wps"`
	Collapse     plan.CollapseReport `json:"collapse_report"`
	Width        plan.Width          `json:"width"`
	// Changes compares the plan with the one that was pinned before.
	Changes []plan.Change `json:"changes"`
	// Commit is empty if there was nothing to commit.
	Commit git.OID `json:"commit"`
	// Dir is the mission's folder, and Branch what that is committed on. Under merge.via: pr both are the mission's own.
	Dir    string `json:"mission_dir"`
	Branch string `json:"documents_branch"`
	Next   string `json:"next_command"`
	fault.Notes
}

// compilation is a mission's folder and the plan that it gives.
type compilation struct {
	*plan.Compiled
	draft   *plan.Draft
	content map[string][]byte
	tree    *targetTree
	shared  []string
}

// Finalize validates a mission's files, assigns ids and lanes, commits the
// mission's folder on the target branch, and pins the plan. If it fails, it has
// written nothing.
func Finalize(s *store.Store, req FinalizeRequest) (*Finalized, error) {
	first, err := finalize(s, req)
	if err != nil || first.Commit == "" {
		return first, err
	}
	// A hook may have reformatted the files as they were committed, and the pinned plan must be those.
	m, err := s.Read(store.Name{Slug: first.Slug, ID: first.ID})
	if err != nil {
		return nil, err
	}
	reformatted, err := m.Drift()
	if err != nil || len(reformatted) == 0 {
		return first, err
	}
	second, err := finalize(s, req)
	if err != nil {
		return nil, err
	}
	second.Changes = first.Changes
	return second, nil
}

func finalize(s *store.Store, req FinalizeRequest) (*Finalized, error) {
	m, _, err := req.FindQuietly(s)
	if err != nil {
		return nil, err
	}
	if err := m.NeedFolder(); err != nil {
		return nil, err
	}
	// What is wrong with the plan's files is about to be an error, so only the log is warned of.
	for _, problem := range m.Damage {
		s.Note(fault.Warn(problem.Code, "%s", problem.Message))
	}
	if !req.ValidateOnly {
		if m, err = moveFolder(s, m); err != nil {
			return nil, err
		}
	}
	c, err := compile(s, m)
	if err != nil {
		return nil, err
	}
	if err := warnOfOtherMissions(s, m.Name(), c.Plan, c.Holdings(c.Board, c.shared), c.tree.IsFile); err != nil {
		return nil, err
	}
	r := &Finalized{Slug: m.Slug, ID: m.ID, ValidateOnly: req.ValidateOnly, Next: m.Command("finalize")}
	if !req.ValidateOnly {
		actor, err := s.Actor(req.Agent)
		if err != nil {
			return nil, err
		}
		seen := m.Ref()
		m, err = s.Update(m, actor, func(tx *store.Tx) (err error) {
			if tx.Ref() != seen { // work was recorded in the meantime
				if c, err = compile(s, tx.Mission); err != nil {
					return err
				}
			}
			r.Commit, err = c.store(s, tx, req.Message)
			return err
		})
		if err != nil {
			return nil, err
		}
		r.Next = missionStep(m)
	}
	s.Note(c.Warnings...)
	s.Note(c.linkWarnings()...)
	r.Width = c.Width
	r.Dir = m.Dir()
	r.Branch, _ = m.Home()
	r.Target = c.Target
	r.Count = len(c.WPs)
	r.Lanes = c.Lanes()
	r.Planning = c.PlanningWPs()
	r.Collapse = c.Collapse
	r.Changes = c.Changes
	return r, nil
}

// moveFolder takes the folder to a worktree of its own, where it belongs there. A first plan that would be refused stays where it is.
func moveFolder(s *store.Store, m *store.Mission) (*store.Mission, error) {
	if documents.Belong(m) && !m.HasOwnBranch() {
		if err := Validate(s, m); err != nil {
			return nil, err
		}
		if err := s.Repo.CheckIdentity(); err != nil {
			return nil, err
		}
	}
	return documents.Open(m)
}

// Validate reports what finalize would refuse.
func Validate(s *store.Store, m *store.Mission) error {
	_, err := compile(s, m)
	return err
}

func compile(s *store.Store, m *store.Mission) (*compilation, error) {
	again := m.Command("finalize", "--validate-only")
	if m.Outdated {
		return nil, m.Workable()
	}
	content, err := m.Folder.Sources(plan.MetaFile, plan.SpecFile, plan.LanesFile, plan.OccurrenceMapFile)
	if err != nil {
		return nil, err
	}
	meta, err := plan.ParseMeta(filepath.Join(m.Folder.Path, plan.MetaFile), m.Slug, content[plan.MetaFile])
	if err != nil {
		return nil, fault.From(err).Try(again)
	}
	meta.ID, meta.Target = m.ID, cmp.Or(meta.Target, m.Plan.Target)
	policy, err := s.Policy(meta.Target)
	if err != nil {
		return nil, err
	}
	c := &compilation{content: content, shared: policy.Ownership.Shared, tree: newTargetTree(s, m)}
	c.draft = plan.Read(plan.Folder{Path: m.Folder.Path, Meta: meta, Files: content, Prefix: s.Prefix})
	setting := plan.Setting{Board: m.Board, Shared: c.shared, Tree: c.tree, NewID: func() status.ID { return status.ID(ident.New(s.Now())) }}
	if m.Finalized {
		setting.Previous = m.Plan
	}
	if c.Compiled, err = c.draft.Compile(setting); err != nil {
		e := fault.From(err)
		return nil, e.Try(cmp.Or(e.Hint, again))
	}
	return c, c.tree.err
}

// store writes the plan's files, commits them, and adds the events that pin it.
// The commit carries those events too, so a kill after it loses nothing.
func (c *compilation) store(s *store.Store, tx *store.Tx, message string) (git.OID, error) {
	checkout, err := planCheckout(s, tx.Mission, c.Target)
	if err != nil {
		return "", err
	}
	next, err := c.completeFiles(s, tx.ID)
	if err != nil {
		return "", err
	}
	c.Sources = s.Fingerprint(next)
	if tx.PlanEvent == "" || !bytes.Equal(files.JSON(c.Plan), files.JSON(tx.Plan)) {
		tx.Pin(c.Plan, next)
	}
	for _, wp := range c.WPs {
		if tx.Of(wp).EventID == "" {
			tx.Move(wp, status.Event{From: status.Genesis, To: status.Planned, Reason: "canonical bootstrap"})
		}
	}
	ruling.TieToCommits(tx)
	change := folderChange{s: s, tx: tx, checkout: checkout, files: map[string][]byte{}}
	for name, data := range next {
		if bytes.Equal(data, c.content[name]) {
			data = nil
		}
		change.files[path.Join(tx.Plan.Dir(), name)] = data
	}
	return change.commitPlan(message)
}

// planCheckout returns the worktree that has the mission's home checked out, with its folder in it.
func planCheckout(s *store.Store, m *store.Mission, target string) (*git.Worktree, error) {
	if target == m.Plan.Target {
		if err := m.NeedTarget(); err != nil {
			return nil, err
		}
	}
	if m.HasOwnBranch() {
		target, _ = m.Home()
	}
	w := s.Checkout(target)
	if w == nil || w.Rebasing {
		return nil, cmp.Or(checkBranch(s, target), workspace.NotCheckedOut(s, target, "the mission's folder is committed there"))
	}
	if dir := store.FolderAt(s.In(w), m.Slug).Path; dir != m.Folder.Path {
		return nil, fault.New(fault.TargetNotCheckedOut, "%s is checked out in %s, but the mission's folder is %s; move it there", target, w.Path, m.Folder.Path).
			Try(text.Command("mkdir", "-p", filepath.Dir(dir)) + " && " + text.Command("mv", m.Dir(), dir))
	}
	return w, s.Repo.CheckIdentity()
}

// completeFiles returns the mission's files as they are to be committed.
func (c *compilation) completeFiles(s *store.Store, missionID string) (next map[string][]byte, err error) {
	next = maps.Clone(c.content)
	for _, wp := range c.WPs {
		if next[wp.File], err = c.draft.Complete(wp); err != nil {
			return nil, err
		}
	}
	if tasks := next[plan.TasksFile]; len(tasks) > 0 {
		next[plan.TasksFile] = speckitty.WithoutStatusBlock(tasks)
	}
	identity := map[string]string{"mission_id": missionID, "target_branch": c.Target}
	if next[plan.MetaFile], err = plan.EditMeta(plan.MetaFile, next[plan.MetaFile], identity); err != nil {
		return nil, err
	}
	var old plan.LanesDocument
	_ = plan.DecodeJSON(plan.LanesFile, next[plan.LanesFile], &old) // whatever it was, it is replaced
	if doc := c.LanesDocument(missionID, old.ComputedAt); !isSameJSON(files.JSON(doc), next[plan.LanesFile]) {
		doc.ComputedAt = status.Stamp(s.Now())
		next[plan.LanesFile] = files.JSON(doc)
	}
	return next, nil
}

// isSameJSON overlooks the layout, which is a formatter's to choose.
func isSameJSON(a, b []byte) bool {
	var compactA, compactB bytes.Buffer
	err := errors.Join(json.Compact(&compactA, a), json.Compact(&compactB, text.Normalize(b)))
	return err == nil && bytes.Equal(compactA.Bytes(), compactB.Bytes())
}

// commitPlan commits the mission's folder, and the project's own files if nobody has. message may be empty.
func (f *folderChange) commitPlan(message string) (git.OID, error) {
	scaffold, _, err := f.s.Scaffold(f.s.In(f.checkout), ident.UUID(f.tx.ID))
	if err != nil {
		return "", err
	}
	head, err := f.checkout.Head()
	if err != nil {
		return "", err
	}
	upgraded, err := f.s.Upgraded(head)
	if err != nil {
		return "", err
	}
	for _, name := range project.OwnFiles() {
		if e, err := f.s.Repo.Entry(head, f.s.Prefix.Path(name)); err != nil {
			return "", err
		} else if e.ID != "" && (upgraded || name != project.MetadataFile) {
			continue
		}
		f.files[f.s.Prefix.Path(name)] = scaffold[name]
	}
	verb := "plan "
	if e, _ := f.s.Repo.Entry(head, path.Join(f.tx.Plan.Dir(), plan.LanesFile)); e.ID != "" { // the head was read just now
		verb = "replan "
	}
	commit, err := f.commit(cmp.Or(strings.TrimSpace(message), messages.For(f.tx.Mission).Chore(verb+f.tx.Plan.Name)), true)
	if errors.Is(err, git.ErrMessageRefused) {
		refusal := fault.From(err)
		refusal.Message += "\nGive a message of your own or, for all our commits, set commit.template in " + project.ConfigFile
		return "", refusal.Try(f.tx.Command("finalize", "-m", "your message"))
	}
	return commit, err
}
