package upgrade

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/changeset"
	"github.com/git-kitty/git-kitty/pkg/internal/ident"
	"github.com/git-kitty/git-kitty/pkg/internal/speckitty"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// mission is one mission's upgrade.
type mission struct {
	*upgrader
	slug    string
	folder  *store.Folder
	set     *changeset.Set
	failure error

	meta     plan.Meta
	metaFile []byte
	// pinned is set if git kitty has recorded work for it, and so its files have no say in its state.
	pinned bool
	// elsewhere is the log on its coordination branch.
	elsewhere []byte

	wps   []*wpFile
	log   []*status.Event
	board *status.Board
	added []*status.Event
}

// forgetContent lets go of all but the planned changes, so that a large project is not in memory all at once.
func (m *mission) forgetContent() {
	*m = mission{upgrader: m.upgrader, slug: m.slug, set: m.set, failure: m.failure, meta: m.meta}
}

func (m *mission) path(name string) string { return path.Join(plan.Dir(m.slug), name) }

func (m *mission) warn(code fault.Code, name, format string, args ...any) {
	m.set.Note(fault.Warn(code, "%v", fault.InFile(code, m.path(name), 0, format, args...)))
}

// identify settles the mission's id among those that are taken, and reads what git has of it.
func (m *mission) identify(taken map[string]string) (err error) {
	if m.metaFile, err = m.folder.Read(plan.MetaFile); err != nil {
		return err
	}
	if m.meta, err = plan.ParseMeta(m.path(plan.MetaFile), m.slug, m.metaFile); err != nil {
		return err
	}
	if other := taken[m.meta.ID]; other != "" {
		m.warn(fault.MissionAmbiguous, plan.MetaFile, "has the mission_id of %s, and gets one of its own", other)
		m.meta.ID = ident.Derive("mission", m.slug, m.meta.CreatedAt)
	}
	taken[m.meta.ID] = m.slug
	if m.pinned, err = store.New(m.p).Pinned(m.meta.ID); err != nil {
		return err
	}
	tip, err := m.p.Repo.Branch(m.meta.Coordination)
	if err == nil {
		m.elsewhere, err = m.p.Repo.ReadFile(tip, m.p.Prefix.Path(m.path(plan.LogFile)))
	}
	return err
}

func (m *mission) plan() error {
	tracked, err := m.folder.Read(plan.LogFile)
	if err != nil {
		return err
	}
	events, damage := status.ReadCopy(nil, tracked)
	more, _ := status.ReadCopy(nil, m.elsewhere) // a read of the mission reports its damage
	m.log = append(events, more...)
	m.board = status.Reduce(m.log)
	if err := m.findWPs(); err != nil || m.pinned || m.board.IDs != nil {
		m.set = &changeset.Set{Root: m.set.Root}
		return err
	}
	for _, d := range damage {
		m.set.Note(fault.Warn(fault.LogLineDamaged, "%s:%d: %v; the line is kept but not read", m.path(plan.LogFile), d.Line, d.Cause))
	}
	content, err := m.folder.Sources(plan.LanesFile, plan.SnapshotFile)
	if err != nil {
		return err
	}
	m.settleStates(content[plan.SnapshotFile])
	m.completeWPs(content)
	for _, wp := range m.wps {
		m.record(wp, content[plan.TasksFile])
		if err = cmp.Or(err, m.set.Write(m.path(wp.name), wp.data)); wp.from != wp.name {
			err = cmp.Or(err, m.set.Remove(m.path(wp.from)))
		}
	}
	if m.added = status.MissingFrom(tracked, m.added); len(m.added) > 0 {
		err = cmp.Or(err, m.set.Write(m.path(plan.LogFile), plan.AppendLog(tracked, m.added)))
	}
	if tasks := content[plan.TasksFile]; tasks != nil {
		err = cmp.Or(err, m.set.Write(m.path(plan.TasksFile), speckitty.WithoutStatusBlock(tasks)))
	}
	return cmp.Or(err, m.completeMeta())
}

// completeMeta adds the keys that every mission now has, from their old names where it can.
func (m *mission) completeMeta() error {
	var old struct {
		plan.Meta
		Mission    any    `json:"mission"`
		MergedInto string `json:"merged_into"`
	}
	if m.metaFile != nil {
		if err := plan.DecodeJSON(m.path(plan.MetaFile), m.metaFile, &old); err != nil {
			return err
		}
	}
	oldType, _ := old.Mission.(string)
	targets := []string{m.meta.Target, old.MergedInto}
	for _, wp := range m.wps {
		targets = append(targets, wp.text("merge_target_branch"))
	}
	values := map[string]string{
		"mission_id": m.meta.ID, "slug": cmp.Or(old.Slug, m.slug), "mission_slug": cmp.Or(old.MissionSlug, m.slug), "friendly_name": m.meta.Name,
		"mission_type":  cmp.Or(old.Type, oldType, plan.DefaultType),
		"target_branch": append(slices.DeleteFunc(targets, func(b string) bool { return !plan.ValidBranch(b) }), m.defaultTarget)[0],
	}
	data, err := plan.EditMeta(m.path(plan.MetaFile), m.metaFile, values)
	return cmp.Or(err, m.set.Write(m.path(plan.MetaFile), data))
}

// draft reads the mission's plan as it would be with the files as they are so far.
func (m *mission) draft(content map[string][]byte) *plan.Draft {
	content = maps.Clone(content)
	maps.DeleteFunc(content, func(name string, _ []byte) bool { return path.Dir(name) == plan.TasksDir })
	for _, wp := range m.wps {
		content[wp.name] = wp.data
	}
	return plan.Read(plan.Folder{Path: filepath.Join(m.set.Root, plan.Dir(m.slug)), Meta: m.meta, Files: content})
}
