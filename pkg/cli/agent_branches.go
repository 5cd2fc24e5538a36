package cli

import (
	"cmp"
	"fmt"
	"time"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/speckitty"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// branchKeys say where a mission is planned and lands, under the names that Spec Kitty's prompts read.
type branchKeys struct {
	Base         string      `json:"base_branch"`
	PlanningBase string      `json:"planning_base_branch"`
	MergeTarget  string      `json:"merge_target_branch"`
	Upper        string      `json:"TARGET_BRANCH"`
	Current      string      `json:"current_branch"`
	IsOnTarget   bool        `json:"branch_matches_target"`
	Summary      string      `json:"branch_strategy_summary"`
	UpperNow     string      `json:"NOW_UTC_ISO"`
	Runtime      runtimeVars `json:"runtime_vars"`
}

type runtimeVars struct {
	Now string `json:"now_utc_iso"`
}

func branches(st *store.Store, target string) branchKeys {
	current := currentBranch(st)
	now := st.Now().UTC().Format(time.RFC3339)
	return branchKeys{
		Base: target, PlanningBase: target, MergeTarget: target, Upper: target,
		Current: current, IsOnTarget: current == target,
		Summary:  fmt.Sprintf("This checkout is on %s. The mission is planned on %s, and its work lands there.", cmp.Or(current, "no branch"), target),
		UpperNow: now, Runtime: runtimeVars{Now: now},
	}
}

// currentBranch returns the branch of the checkout that a new mission would be written in, or "".
func currentBranch(st *store.Store) string {
	if w := st.CheckoutAt(st.Home()); w != nil {
		return w.Branch
	}
	return ""
}

type agentBranchContextCmd struct {
	TargetBranch string `placeholder:"BRANCH" help:"Branch that the mission is meant to land on. The default is the current one."`
}

type agentBranchContext struct {
	branchKeys
	Target      string `json:"target_branch"`
	Primary     string `json:"primary_branch"`
	IsOnPrimary bool   `json:"current_is_primary"`
	Strategy    string `json:"recommended_strategy"`
	Reason      string `json:"reason"`
	fault.Notes
}

func (c *agentBranchContextCmd) action() action {
	return inProject(func(_ *session, st *store.Store) (*agentBranchContext, error) {
		primary, err := speckitty.PrimaryBranch(st.Repo)
		if err != nil {
			return nil, err
		}
		target := cmp.Or(c.TargetBranch, currentBranch(st))
		keys := branches(st, target)
		return &agentBranchContext{
			branchKeys: keys, Target: target, Primary: primary,
			IsOnPrimary: primary != "" && primary == keys.Current,
			Strategy:    "stay",
			Reason: "A mission needs no branch of its own, since work lands only once it is reviewed. To give it one, " +
				"run git switch -c BRANCH first. Either way, create it without --start-branch and --pr-bound.",
		}, nil
	}, func(out *screen.Screen, r *agentBranchContext) { out.Line("%s", r.Summary) }).stamped()
}

// requireTarget refuses a flag that names another branch than the one that a mission lands on.
func requireTarget(st *store.Store, sel binding.Selector, flag, branch string) error {
	if branch == "" {
		return nil
	}
	m, err := sel.FindMission(st)
	if err != nil || m.Plan.Target == branch {
		return err
	}
	return fault.New(fault.Usage, "%s names %s, but the work of %s starts from %s and lands there; change that first, or leave the flag out", flag, branch, m.Slug, m.Plan.Target).
		Try(m.Command("mission", "set-target", branch))
}
