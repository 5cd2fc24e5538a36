package merge

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/queue"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// part is work that lands whole or not at all: all of a plain request, or one work package of one that keeps going.
type part struct {
	*request
	items []*item
	// fresh is those of the items that no earlier part has, and result what building them gave.
	fresh  []*item
	result built
	// lacks is the work that it needs and that is not landing. failure is its own conflict, or its tests' failure.
	lacks   []*plan.WP
	failure error
}

// divide selects the request's work, and returns it in parts.
func (r *request) divide() ([]*part, error) {
	items, problems, err := r.Select(r.m)
	if err != nil {
		return nil, err
	}
	r.chosen, r.refusal, r.waiting = items, nil, nil
	concernsAll := slices.ContainsFunc(problems, func(p fault.Problem) bool { return p.WP == "" })
	if concernsAll || (len(problems) > 0 && !r.KeepGoing) {
		r.refusal = refusal(problems)
		return nil, nil
	}
	if !r.KeepGoing {
		return []*part{{request: r, items: items}}, nil
	}
	for _, wp := range r.m.Plan.Order() {
		if problem := problemOf(problems, wp); problem != nil {
			r.waiting = append(r.waiting, heldBy(problem, Work{Mission: r.m.Slug, WP: wp.Code}))
		}
	}
	items = slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return problemOf(problems, it.wp) != nil })
	return r.oneByOne(items), nil
}

func heldBy(problem *fault.Problem, work Work) Held {
	held := Held{Work: work, Reason: queue.HeldAsNotReady, Note: problem.Message, Paths: problem.Paths, Code: problem.Code, Hint: problem.Hint}
	if problem.Code == fault.DependencyNotReady {
		held.Reason = queue.HeldByDependency
	}
	return held
}

// oneByOne gives each item a part, but for those whose code a later one carries, which go with that.
func (r *request) oneByOne(items []*item) []*part {
	var parts []*part
	for _, it := range items {
		carried := workspace.Carried(r.m, it.wp)
		isCarried := func(other *item) bool { return other.change == nil && slices.Contains(carried, other.wp) }
		own := &part{request: r}
		var separate []*part
		for _, earlier := range parts {
			if slices.ContainsFunc(earlier.items, isCarried) {
				own.items = append(own.items, earlier.items...)
			} else {
				separate = append(separate, earlier)
			}
		}
		parts = separate
		own.items = append(own.items, it)
		parts = append(parts, own)
	}
	return parts
}

// needsBeyond returns the work that the part needs, and that is neither in it nor there.
func (p *part) needsBeyond(there map[Work]bool) []*plan.WP {
	var lacks []*plan.WP
	for _, it := range p.fresh {
		for _, need := range it.needs {
			isInPart := slices.ContainsFunc(p.items, func(other *item) bool { return other.wp == need })
			if !there[Work{Mission: p.m.Slug, WP: need.Code}] && !isInPart && !slices.Contains(lacks, need) {
				lacks = append(lacks, need)
			}
		}
	}
	return lacks
}

func itemsOf(parts []*part) []*item {
	var items []*item
	for _, p := range parts {
		items = append(items, p.fresh...)
	}
	return items
}

func hasCode(parts []*part) bool {
	return slices.ContainsFunc(parts, func(p *part) bool { return p.result.hasCode })
}
