package errands

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/internal/speckitty"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/yamldoc"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// GoBack commits a mission's files in the form that Spec Kitty 3.2 accepts. Each
// of its three commits is left out if it would change nothing, so a second run finishes a first.
func GoBack(s *store.Store, sel binding.Selector) (*workflow.Snapshotted, error) {
	m, err := sel.FindMission(s)
	if err != nil {
		return nil, err
	}
	if err := m.NeedFolder(); err != nil {
		return nil, err
	}
	if err := m.Workable(); err != nil {
		return nil, err
	}
	home, _ := m.Home()
	if s.Checkout(home) == nil {
		return nil, workspace.NotCheckedOut(s, home, "the mission's files are rewritten there")
	}
	if err := noteEdits(m, s.Checkout(home)); err != nil {
		return nil, err
	}
	r, err := workflow.Snapshot(s, sel)
	if err != nil {
		return nil, err
	}
	r.Path = m.Plan.Dir()
	_, err = s.Update(m, "", func(tx *store.Tx) error {
		commit, err := rewriteFolder(tx.Mission)
		if err != nil {
			return err
		}
		r.Commit = cmp.Or(commit, r.Commit)
		return updateCoordination(tx)
	})
	return r, err
}

// noteEdits names what goes into the commit along with our changes. Refusing would not do, since Spec Kitty itself leaves such edits.
func noteEdits(m *store.Mission, checkout *git.Worktree) error {
	var rewritten []string
	for _, wp := range m.Plan.WPs {
		rewritten = append(rewritten, path.Join(m.Plan.Dir(), wp.File))
	}
	edited, err := checkout.Dirty(rewritten...)
	if len(edited) > 0 && len(rewritten) > 0 {
		m.Store().Note(fault.Warn(fault.WorktreeDirty, "the uncommitted edits to %s are committed too", text.List(edited)))
	}
	return err
}

func goingBackMessage(m *store.Mission) string {
	return workspace.WithTrailers(messages.For(m).Chore("prepare "+m.Plan.Name+" for Spec Kitty"), m, nil)
}

// rewriteFolder commits the work packages' files, and a status.json that agrees with the log.
func rewriteFolder(m *store.Mission) (git.OID, error) {
	s := m.Store()
	content := map[string][]byte{plan.SnapshotFile: m.StatusJSON()}
	for _, wp := range m.Plan.WPs {
		data, err := asSpecKittyReads(m, wp)
		if err != nil {
			return "", err
		}
		content[wp.File] = data
	}
	release, err := s.Lock(project.CheckoutLock)
	if err != nil {
		return "", err
	}
	defer release()
	home, tip := m.Home()
	var changed []string
	for _, name := range slices.Sorted(maps.Keys(content)) {
		if _, err := m.Write(name, content[name]); err != nil {
			return "", err
		}
		file := path.Join(m.Plan.Dir(), name)
		committed, err := s.Repo.ReadFile(tip, file)
		if err != nil {
			return "", err
		}
		if !bytes.Equal(text.Normalize(committed), text.Normalize(content[name])) {
			changed = append(changed, file)
		}
	}
	if len(changed) == 0 {
		return "", s.Checkout(home).Recover()
	}
	return s.Checkout(home).CommitPaths(goingBackMessage(m), changed)
}

// asSpecKittyReads returns a work package's file without our keys, and with those that Spec Kitty requires.
func asSpecKittyReads(m *store.Mission, wp *plan.WP) ([]byte, error) {
	file := filepath.Join(m.Dir(), wp.File)
	data, err := files.Read(file)
	if err != nil {
		return nil, err
	}
	page, err := yamldoc.SplitPage(file, data)
	if err != nil {
		return nil, err
	}
	keys, err := page.Frontmatter()
	if err != nil {
		return nil, err
	}
	edits := []yamldoc.Edit{{Key: "wp_id"}, {Key: "shared_files"}}
	for _, required := range []yamldoc.Edit{
		{Key: "title", Value: wp.Title},
		{Key: "dependencies", Value: text.Strings(wp.Dependencies)},
		{Key: "subtasks", Value: wp.Subtasks},
	} {
		if yamldoc.Get(keys, required.Key) == nil {
			edits = append(edits, required)
		}
	}
	// Spec Kitty knows neither shared files nor those that were added on the record.
	allowed := m.Store().Prefix.AllTyped(slices.Concat(wp.Patterns(m.Board), wp.SharedPatterns(m.Board)))
	if !slices.Equal(allowed, m.Store().Prefix.AllTyped(wp.Owned)) {
		edits = append(edits, yamldoc.Edit{Key: "owned_files", Value: allowed})
	}
	noteForeignKeys(m, file, keys)
	return page.Edit(edits...)
}

// noteForeignKeys names the keys that are the user's own, and so are not ours to remove.
func noteForeignKeys(m *store.Mission, file string, keys *yaml.Node) {
	for pair := range slices.Chunk(keys.Content, 2) {
		key := pair[0].Value
		if !speckitty.Allows(key) && key != "wp_id" && key != "shared_files" {
			m.Store().Note(fault.Warn(fault.KeyIgnored, "%s:%d: Spec Kitty refuses a file with the key %s; move it into the text", file, pair[0].Line, key))
		}
	}
}

// updateCoordination commits the log on the branch where Spec Kitty reads it, if the mission has one.
func updateCoordination(tx *store.Tx) error {
	s, branch := tx.Store(), tx.Plan.Coordination
	tip, err := speckitty.CoordinationTip(s.Repo, tx.Plan)
	if err != nil || tip == "" {
		return err
	}
	before, err := s.Repo.Tree(tip)
	if err != nil {
		return err
	}
	after, err := tx.WithLog(tip)
	if err != nil || after == before {
		return err
	}
	commit, err := s.Repo.CommitTree(after, goingBackMessage(tx.Mission), git.Person{}, tip)
	if err != nil {
		return err
	}
	if w := s.Checkout(branch); w != nil {
		return w.FastForward(commit)
	}
	local, err := s.Repo.Branch(branch)
	if err != nil {
		return err
	}
	ref := git.BranchRef(branch)
	return s.Repo.ChangeRefs([]string{ref}, func() error { return s.Repo.SwapRef(ref, local, commit) })
}
