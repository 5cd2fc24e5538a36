// Package lanes says which branch a work package's commits are on, and who else
// has had that branch.
package lanes

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Branch is where a work package's code is committed.
type Branch struct {
	Name string
	// Folder is the name of its worktree.
	Folder string
	// Tip is "" if there is no such branch.
	Tip git.OID
	// Inherited marks a branch that an older Spec Kitty made for this one work package.
	Inherited bool
}

// BranchOf returns the branch of code work, whether or not it exists yet.
func BranchOf(m *store.Mission, wp *plan.WP) (Branch, error) {
	repo := m.Store().Repo
	if !m.NamedForID() { // such names came after those branches had gone
		name := m.Slug + "-" + string(wp.Code)
		tip, err := repo.Branch(name)
		if err != nil || tip != "" {
			return Branch{Name: name, Folder: name, Tip: tip, Inherited: true}, err
		}
	}
	name := BranchName(m, wp.Lane)
	tip, err := repo.Branch(name)
	return Branch{Name: name, Folder: m.Slug + "-" + string(wp.Lane), Tip: tip}, err
}

// BranchName returns the name of a lane's branch.
func BranchName(m *store.Mission, lane plan.Lane) string {
	return plan.MissionBranch(m.Slug) + "-" + string(lane)
}

// StartedMates returns the other work packages of a lane that were started and
// not canceled, earliest first.
func StartedMates(m *store.Mission, wp *plan.WP) []*plan.WP {
	mates := slices.DeleteFunc(m.Plan.InLane(wp.Lane), func(mate *plan.WP) bool {
		return mate == wp || m.Of(mate).StartedAt == ""
	})
	slices.SortStableFunc(mates, func(a, b *plan.WP) int { return cmp.Compare(m.Of(a).StartedAt, m.Of(b).StartedAt) })
	return mates
}

// Predecessors returns the approved work that had the lane before wp, earliest first.
func Predecessors(m *store.Mission, wp *plan.WP) []*plan.WP {
	var before []*plan.WP
	for _, mate := range StartedMates(m, wp) {
		if m.Of(mate).State.Satisfies() && startedBefore(m, mate, wp) {
			before = append(before, mate)
		}
	}
	return before
}

func startedBefore(m *store.Mission, mate, wp *plan.WP) bool {
	began := m.Of(wp).StartedAt
	if began == "" {
		return true
	}
	return cmp.Or(cmp.Compare(m.Of(mate).StartedAt, began), mate.Code.Compare(wp.Code)) < 0
}

// Successor returns the work package that took the lane after wp, or nil. While
// there is none, the lane's tip is wp's.
func Successor(m *store.Mission, wp *plan.WP) *plan.WP {
	if !m.Of(wp).State.Satisfies() {
		return nil
	}
	branch, err := BranchOf(m, wp)
	if err == nil && branch.Inherited {
		return nil
	}
	for _, mate := range m.Plan.InLane(wp.Lane) {
		st := m.Of(mate)
		builtOnIt := st.StartedAt != "" && slices.Contains(Predecessors(m, mate), wp)
		if mate != wp && (st.State == status.Claimed || builtOnIt) {
			return mate
		}
	}
	for _, former := range MovedOut(m, wp.Lane) {
		if cameAfter(m, former, wp) {
			return former
		}
	}
	return nil
}

func cameAfter(m *store.Mission, former, wp *plan.WP) bool {
	if m.Of(former).StartedAt == "" { // it was canceled, which forgets its start
		return m.Plan.Upstream(former)[wp]
	}
	return startedBefore(m, wp, former)
}

// MovedOut returns the work that was reopened in another lane, and left its commits on this one's branch.
func MovedOut(m *store.Mission, lane plan.Lane) []*plan.WP {
	var moved []*plan.WP
	for _, wp := range m.Plan.WPs {
		if slices.Contains(m.Of(wp).OldLanes, string(lane)) {
			moved = append(moved, wp)
		}
	}
	return moved
}

// MayBuildOn reports whether one work package's commits may rightly hold another's.
func MayBuildOn(m *store.Mission, later, earlier *plan.WP) bool {
	if later == earlier || m.Of(later).Start == nil {
		return false
	}
	return WasBroughtIn(m, later, earlier) || slices.Contains(later.Dependencies, earlier.Code)
}

// WasBroughtIn reports whether some work, which may be another mission's, has been merged into a work package's lane.
func WasBroughtIn(m *store.Mission, later, earlier *plan.WP) bool {
	start := cmp.Or(m.Of(later).Start, &status.Git{})
	return slices.ContainsFunc(start.Inputs, func(in status.Input) bool { return in.WP == earlier.ID })
}

// Free returns a lane that a work package can have to itself. It is named after
// the work, so that clones which cannot ask each other choose no lane twice.
func Free(m *store.Mission, wp *plan.WP) (plan.Lane, error) {
	first := "lane-" + strings.ToLower(string(wp.Code))
	lane := plan.Lane(first)
	for n := 2; ; n++ {
		tip, err := m.Store().Repo.Branch(BranchName(m, lane))
		if err != nil {
			return "", err
		}
		wasUsed := len(m.Plan.InLane(lane)) > 0 || len(MovedOut(m, lane)) > 0
		if tip == "" && !wasUsed {
			return lane, nil
		}
		lane = plan.Lane(first + "-" + strconv.Itoa(n))
	}
}
