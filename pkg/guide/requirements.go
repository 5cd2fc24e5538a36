package guide

import (
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/yamldoc"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Mapped lists the requirements that work packages' files now refer to.
type Mapped struct {
	Mission  string              `json:"mission_slug"`
	Mapped   map[string][]string `json:"mapped"`
	Coverage struct {
		// Unmapped is the spec's functional requirements that no work package refers to.
		Unmapped []string `json:"unmapped_functional"`
	} `json:"coverage"`
	Next string `json:"next_command"`
	fault.Notes
}

// MapRequirements adds to the requirement_refs of work packages' files, or
// replaces them. Like any edit of those files, it counts once it is finalized.
func MapRequirements(s *store.Store, sel binding.Selector, refs map[string][]string, replace bool) (*Mapped, error) {
	m, err := sel.FindMission(s)
	if err != nil {
		return nil, err
	}
	content, err := m.Folder.Sources(plan.SpecFile)
	if err != nil {
		return nil, err
	}
	draft := plan.Read(plan.Folder{Path: m.Folder.Path, Meta: plan.Meta{ID: m.ID, Slug: m.Slug}, Files: content})
	r, edited := &Mapped{Mission: m.Slug, Mapped: map[string][]string{}, Next: m.Command("finalize")}, map[string][]byte{}
	for name, ids := range refs {
		wp, err := binding.Lookup(&store.Mission{Slug: m.Slug, State: store.State{Plan: &draft.Plan, Finalized: true}}, name)
		if err != nil {
			return nil, err
		}
		unknown := slices.DeleteFunc((&plan.WP{Requirements: ids}).Demands(content[plan.SpecFile]), func(r plan.Requirement) bool { return r.Line > 0 })
		if len(unknown) > 0 {
			return nil, fault.InFile(fault.RequirementUnknown, filepath.Join(m.Folder.Path, plan.SpecFile), 0, "does not declare %s", unknown[0].ID).
				Try(text.Command("grep", "-nE", "(FR|NFR|C)-[0-9]+", filepath.Join(m.Dir(), plan.SpecFile)))
		}
		if !replace {
			ids = append(ids, wp.Requirements...)
		}
		slices.Sort(ids)
		wp.Requirements = slices.Compact(ids)
		r.Mapped[string(wp.Code)] = wp.Requirements
		page, err := yamldoc.SplitPage(wp.File, content[wp.File])
		if err == nil {
			edited[wp.File], err = page.Edit(yamldoc.Edit{Key: "requirement_refs", Value: r.Mapped[string(wp.Code)]})
		}
		if err != nil {
			return nil, err
		}
	}
	r.Coverage.Unmapped = unmapped(&draft.Plan, content[plan.SpecFile])
	for name, data := range edited {
		if _, err := m.Write(name, data); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func unmapped(p *plan.Plan, spec []byte) []string {
	var ids []string
	for _, requirement := range plan.Requirements(spec) {
		if requirement.Functional() && len(p.Covering(requirement.ID)) == 0 {
			ids = append(ids, requirement.ID)
		}
	}
	return ids
}
