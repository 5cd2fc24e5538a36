package situation

import (
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// ChangedDependencies returns the work that has changed since a work package was built
// on it, and the warning that says so. If git cannot tell, the warning says that instead.
func ChangedDependencies(m *store.Mission, wp *plan.WP) ([]status.Code, []fault.Warning) {
	changed, err := workspace.ChangedInputs(m, wp)
	if err != nil {
		return nil, []fault.Warning{fault.Warn(fault.From(err).Code, "cannot tell whether what %s builds on has changed: %v", wp.Code, err)}
	}
	if len(changed) == 0 {
		return nil, nil
	}
	var codes []status.Code
	for _, input := range changed {
		codes = append(codes, input.WP.Code)
	}
	warning := fault.Warn(fault.DependencyChanged, "%s was built on an earlier version of %s; to bring the approved one in, run: %s", wp.Code, text.List(codes), spell.CatchUp(m, wp))
	return codes, []fault.Warning{warning}
}
