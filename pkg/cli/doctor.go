package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/doctor"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type doctorCmd struct {
	Fix bool `help:"Repair what can be repaired."`
}

func (*doctorCmd) Help() string {
	return `Looks for a deleted worktree or branch, a moved repository, missing hooks, abandoned lock files, half a merge or
upgrade, done work that is not in its target, damaged log lines, and whatever keeps a lane from being made. It exits 1
while it has findings. It also shows the disk that finished work still takes, which --fix frees. It never deletes work.`
}

func (c *doctorCmd) action() action {
	return inRepository(func(s *session, st *store.Store) (*doctor.Report, error) { return doctor.Run(s.ctx, st, c.Fix) },
		func(out *screen.Screen, r *doctor.Report) {
			for _, f := range r.Fixed {
				out.Line("%s %s", screen.Green.Of("fixed:"), f.Message)
			}
			for _, f := range r.Findings {
				if out.Line("%s %s", screen.Red.Of("problem:"), f.Message); !f.Fixable {
					out.Line("  %s", screen.Dim.Of(f.Hint))
				}
			}
			showLeftovers(out, r)
			if len(r.Findings) == 0 {
				out.Line("All is well.")
			}
		})
}

func showLeftovers(out *screen.Screen, r *doctor.Report) {
	const mostShown = 10
	size := func(all ...doctor.Leftover) string {
		var bytes int64
		for _, l := range all {
			bytes += l.Bytes
		}
		return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
	}
	if len(r.Freed) > 0 {
		out.Line("%s %s that finished work had left", screen.Green.Of("freed:"), size(r.Freed...))
	}
	if len(r.Leftovers) == 0 {
		return
	}
	out.Line("Finished work still takes %s. git kitty doctor --fix frees what holds no work and is not in use.", size(r.Leftovers...))
	largest := slices.SortedStableFunc(slices.Values(r.Leftovers), func(a, b doctor.Leftover) int { return cmp.Compare(b.Bytes, a.Bytes) })
	for _, l := range largest[:min(len(largest), mostShown)] {
		out.Line("  %10s  %s", size(l), screen.Dim.Of(l.Path))
	}
}
