package workflow

import (
	"cmp"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// checkBulkEdit returns what keeps work from starting in a mission that is, or reads like, a bulk edit.
func checkBulkEdit(m *store.Mission, q question) error {
	wp := q.WP
	if m.Plan.PlansBulkEdit(wp) {
		return nil
	}
	if m.Plan.BulkEdit {
		_, err := occurrenceMap(m)
		return err
	}
	spec, err := m.Folder.Read(plan.SpecFile)
	if phrases := plan.SuggestsBulkEdit(spec); phrases != nil && !q.notBulkEdit && m.Of(wp).StartedAt == "" {
		return refuse(fault.BulkEditUnconfirmed, wp,
			"%s reads like a bulk edit (%s). If it is one, set change_mode to bulk_edit in meta.json, write %s and finalize; if not, say so",
			filepath.Join(m.Folder.Path, plan.SpecFile), text.List(phrases), plan.OccurrenceMapFile).
			Try(m.Command("implement", string(wp.Code), "--acknowledge-not-bulk-edit") + spell.AgentFlag(q.Actor))
	}
	return err
}

// isHeldToMap reports whether a work package carries out a bulk edit.
func isHeldToMap(m *store.Mission, wp *plan.WP) bool {
	return m.Plan.BulkEdit && !m.Plan.PlansBulkEdit(wp)
}

// readOccurrenceMap reads it as committed on the target, like all policy.
func readOccurrenceMap(m *store.Mission) (file string, data []byte, _ error) {
	folder, err := m.Committed()
	if err != nil {
		return "", nil, err
	}
	folder = cmp.Or(folder, m.Folder)
	data, err = folder.Read(plan.OccurrenceMapFile)
	return filepath.Join(folder.Path, plan.OccurrenceMapFile), data, err
}

func occurrenceMap(m *store.Mission) (*plan.OccurrenceMap, error) {
	file, data, err := readOccurrenceMap(m)
	if err != nil {
		return nil, err
	}
	occurrences, err := plan.ParseOccurrenceMap(file, data)
	if err != nil {
		return nil, fault.From(err).Try(m.Command("finalize"))
	}
	return occurrences, nil
}

// checkOccurrences holds a bulk edit to its map.
func checkOccurrences(m *store.Mission, wp *plan.WP, change *workspace.Change) error {
	if !isHeldToMap(m, wp) {
		return nil
	}
	occurrences, err := occurrenceMap(m)
	if err != nil {
		return err
	}
	var paths, reasons []string
	for _, path := range git.Paths(change.Files) {
		name, _ := m.Plan.Prefix.Cut(path)
		if why := occurrences.Forbids(name); why != "" {
			paths, reasons = append(paths, path), append(reasons, path+" ("+why+")")
		}
	}
	if paths == nil {
		return nil
	}
	return fault.New(fault.BulkEditViolation, "the occurrence map does not let %s change %s; undo that, or add an exception and finalize", wp.Code, text.List(reasons)).
		With(fault.Details{WP: string(wp.Code), Paths: paths}).Try(text.Command("git", "diff", "--stat", change.Base.Short(), change.Tip.Short()))
}
