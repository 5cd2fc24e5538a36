package doctor

import (
	"os"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/runs"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// Leftover is what finished or canceled work still keeps on disk. It is no fault.
type Leftover struct {
	Path    string `json:"path"`
	Mission string `json:"mission_slug"`
	Kind    string `json:"kind" jsonschema:"worktree or output"`
	Bytes   int64  `json:"bytes"`
}

// weigh lists the leftovers and, with fix, frees those that hold no work and are not in use.
func (d *doctor) weigh(r *Report, fix bool) error {
	names, err := d.s.Started()
	if err != nil {
		return err
	}
	for _, name := range names {
		m, err := d.s.Read(name)
		if err != nil { // that is a finding already
			continue
		}
		left, err := d.leftovers(m)
		if err != nil {
			return err
		}
		if fix && len(left) > 0 {
			if err := d.free(m); err != nil {
				r.Note(fault.Warn(fault.From(err).Code, "what %s has left could not be freed: %v", m.Slug, err))
			}
		}
		for _, l := range left {
			if files.Exists(l.Path) {
				r.Leftovers = append(r.Leftovers, l)
			} else {
				r.Freed = append(r.Freed, l)
			}
		}
	}
	return nil
}

func (d *doctor) outputFolder(m *store.Mission) string {
	return filepath.Join(d.s.Repo.CommonDir, places.Output, m.ID)
}

func (d *doctor) leftovers(m *store.Mission) ([]Leftover, error) {
	paths, err := workspace.Finished(m)
	var left []Leftover
	for _, path := range paths {
		left = append(left, Leftover{Path: path, Mission: m.Slug, Kind: "worktree", Bytes: files.DiskUsage(path)})
	}
	if d.isOver(m) && files.Exists(d.outputFolder(m)) {
		left = append(left, Leftover{Path: d.outputFolder(m), Mission: m.Slug, Kind: "output", Bytes: files.DiskUsage(d.outputFolder(m))})
	}
	return left, err
}

func (d *doctor) isOver(m *store.Mission) bool {
	alive, _ := runs.Registry{CommonDir: d.s.Repo.CommonDir}.List()
	return m.Finalized && !m.Open() && runs.Supervising(alive, m.ID) == nil
}

// free goes the way that landing and canceling do, so it saves or keeps whatever they would.
func (d *doctor) free(m *store.Mission) error {
	for _, wp := range m.Plan.WPs {
		if m.Of(wp).State != status.Canceled {
			continue
		}
		if err := ruling.SetAside(m, wp); err != nil {
			return err
		}
	}
	m, err := d.s.Read(m.Name())
	if err != nil {
		return err
	}
	if _, err := workspace.Tidy(d.s, m); err != nil || !d.isOver(m) {
		return err
	}
	return os.RemoveAll(d.outputFolder(m))
}
