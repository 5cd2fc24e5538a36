package merge

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/queue"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/bisect"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// serve carries out some callers' wishes, with one batch for each target, and gives each caller its answer.
// It fails only if it is interrupted, or cannot begin.
func serve(t *turn, callers []*caller) (err error) {
	var activity queue.Activity
	var all []*request
	for _, c := range callers {
		activity.Serving = append(activity.Serving, c.ticket)
		c.Result = &Result{Ready: true, KeepGoing: c.Options.KeepGoing}
		mergers, err := c.requests()
		if err != nil {
			c.Error = fault.From(err)
		}
		for _, g := range mergers {
			all = append(all, &request{merger: g, caller: c})
			if len(mergers) == 1 {
				c.Result = g.newResult()
			}
		}
	}
	if err := t.show(activity); err != nil || len(all) == 0 {
		return err
	}
	site, err := takeSite(t.s, queueSite, all[0].m)
	if err != nil {
		return err
	}
	site.onTest = t.showTesting
	for _, r := range all {
		r.site = site
		maps.Copy(site.verdicts, r.caller.verdicts)
	}
	defer func() {
		if failure := site.j.discard(t.s); failure != nil { // the next merge clears what is left
			t.s.Note(fault.Warn(fault.WorkspaceKept, "the queue's worktree is still there: %v", failure))
		}
	}()
	for len(all) > 0 {
		b := &batch{ctx: t.ctx, queue: queueOf(t.s), isShared: len(callers) > 1}
		b.requests, all = takeOneTarget(all)
		again, err := b.run()
		if err != nil {
			return err
		}
		all = append(again, all...)
	}
	return nil
}

// request is a merger in a batch, and whom it is for.
type request struct {
	*merger
	caller *caller
	// refusal is what stands in the way of a plain request, and waiting what one that keeps going leaves out.
	refusal error
	waiting []Held
}

// takeOneTarget returns the requests that can share a batch with the first, and the rest.
func takeOneTarget(all []*request) (same, rest []*request) {
	for _, r := range all {
		if r.m.Plan.Target == all[0].m.Plan.Target && r.Push == all[0].Push {
			same = append(same, r)
		} else {
			rest = append(rest, r)
		}
	}
	return same, rest
}

// part is work that lands whole or not at all: all of a plain request, or one work package of one that keeps going.
type part struct {
	*request
	items []*item
	// fresh is those of the items that no earlier part has, and commit what building them gave.
	fresh []*item
	built
	// lacks is the work that it needs and that is not landing. failure is its own conflict, or its tests' failure.
	lacks   []*plan.WP
	failure error
}

// batch lands what it can of some requests on one target.
type batch struct {
	ctx   context.Context
	queue queue.Queue
	// isShared is set if there are other callers than the one that runs it.
	isShared bool
	requests []*request
	target   *target
	sentBack []*item

	// The rest is the outcome of the latest attempt.
	parts, accepted []*part
	tests           verdict
}

// run returns the requests that were refused for want of what has now landed, to be tried again.
func (b *batch) run() (again []*request, _ error) {
	b.target = &target{merger: b.requests[0].merger}
	err := b.target.untilSettled(b.attempt)
	if fault.Is(err, fault.Interrupted) {
		return nil, err
	}
	if err != nil {
		b.fail(err)
		return nil, nil
	}
	for _, r := range b.requests {
		if r.refusal != nil && len(b.accepted) > 0 {
			again = append(again, r)
			continue
		}
		err := b.conclude(r)
		if fault.Is(err, fault.Interrupted) {
			return nil, err
		}
		if err != nil && r.caller.Error == nil {
			r.caller.Error = fault.From(err)
		}
	}
	return again, nil
}

// fail answers a failure that no one part is known to have caused. Where callers share the batch, each then goes alone.
func (b *batch) fail(err error) {
	for _, r := range b.requests {
		isEverybodys := r.KeepGoing && fault.Is(err, fault.TargetTestsFail)
		r.caller.Error = cmp.Or(r.caller.Error, fault.From(err))
		if !r.KeepGoing || (b.isShared && !isEverybodys) {
			r.setAside()
		}
	}
}

func (r *request) setAside() {
	r.caller.SetAside = true
	r.caller.Verdicts = r.verdicts
}

func (b *batch) attempt() error {
	b.parts, b.accepted, b.tests = nil, nil, verdict{}
	b.requests = slices.DeleteFunc(b.requests, b.isWithdrawn)
	var mergers []*merger
	for _, r := range b.requests {
		mergers = append(mergers, r.merger)
	}
	if err := b.target.locate(mergers...); err != nil {
		return err
	}
	for _, r := range b.requests {
		parts, err := r.divide()
		if err != nil {
			return err
		}
		b.parts = append(b.parts, parts...)
	}
	if err := b.sift(); err != nil {
		return err
	}
	items := itemsOf(b.accepted)
	if len(items) == 0 {
		return nil
	}
	isStillWanted := func() bool { return !slices.ContainsFunc(b.requests, b.isWithdrawn) }
	return b.target.Publish(b.tip(b.accepted), items, isStillWanted)
}

func (b *batch) isWithdrawn(r *request) bool { return !b.queue.IsAlive(r.caller.ticket) }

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
			r.waiting = append(r.waiting, Held{Work: Work{Mission: r.m.Slug, WP: wp.Code}, Reason: heldAsNotReady, Note: problem.Message, Paths: problem.Paths})
		}
	}
	items = slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return problemOf(problems, it.wp) != nil })
	return r.oneByOne(items), nil
}

// oneByOne gives each item a part, but for those whose code a later one carries, which go with that.
func (r *request) oneByOne(items []*item) []*part {
	var parts []*part
	for _, it := range items {
		carried := workspace.Carried(r.m, it.wp)
		own := &part{request: r}
		parts = slices.DeleteFunc(parts, func(earlier *part) bool {
			isCarried := slices.ContainsFunc(earlier.items, func(other *item) bool { return other.change == nil && slices.Contains(carried, other.wp) })
			if isCarried {
				own.items = append(own.items, earlier.items...)
			}
			return isCarried
		})
		own.items = append(own.items, it)
		parts = append(parts, own)
	}
	return parts
}

// sift finds the parts that can land. It builds and tests all that are left. If that fails, it
// accepts those before the first that fails, drops that one, and goes on with those after it.
func (b *batch) sift() error {
	for rest := b.parts; len(rest) > 0; {
		chain, err := b.build(rest)
		if err != nil {
			return err
		}
		passes := func(length int) (bool, error) {
			v, err := b.test(slices.Concat(b.accepted, chain[:length]))
			return v.passed(), err
		}
		hasCode := slices.ContainsFunc(chain, func(p *part) bool { return p.hasCode })
		allPass := true
		if hasCode {
			if allPass, err = passes(len(chain)); err != nil {
				return err
			}
		}
		if allPass {
			b.accepted = append(b.accepted, chain...)
			break
		}
		failing, err := bisect.FirstFailing(len(chain), passes)
		if err != nil {
			return err
		}
		v, err := b.test(slices.Concat(b.accepted, chain[:failing]))
		if err != nil {
			return err
		}
		if failing == 0 {
			return b.targetFails(v)
		}
		culprit := chain[failing-1]
		culprit.failure = fault.New(fault.MergeTestsFailed, "%s", v.Failure).With(v.details()).Try(text.Command("cat", v.OutputFile))
		b.accepted = append(b.accepted, chain[:failing-1]...)
		rest = rest[slices.Index(rest, culprit)+1:]
	}
	return b.requirePassing()
}

// requirePassing holds what is about to be published to the tests. The verdict is known by now.
func (b *batch) requirePassing() (err error) {
	if !slices.ContainsFunc(b.accepted, func(p *part) bool { return p.hasCode }) {
		return nil
	}
	if b.tests, err = b.test(b.accepted); err != nil || b.tests.passed() {
		return err
	}
	return fault.New(fault.MergeTestsFailed, "%s\nNothing has landed", b.tests.Failure).With(b.tests.details()).Try(text.Command("cat", b.tests.OutputFile))
}

func (b *batch) targetFails(v verdict) error {
	return fault.New(fault.TargetTestsFail, "%s fails the tests by itself, so nothing has landed on it and nobody is sent back; mend it first\n%s", b.target.m.Plan.Target, v.Failure).
		With(v.details()).Try(text.Command("cat", v.OutputFile))
}

// build puts parts one after another onto those that are accepted, and returns those that went on.
func (b *batch) build(parts []*part) (chain []*part, _ error) {
	there := map[status.ID]bool{}
	for _, it := range itemsOf(b.accepted) {
		there[it.wp.ID] = true
	}
	head := b.tip(b.accepted)
	for _, p := range parts {
		p.failure = nil
		p.fresh = slices.DeleteFunc(slices.Clone(p.items), func(it *item) bool { return there[it.wp.ID] })
		if p.lacks = p.needsBeyond(there); len(p.lacks) > 0 {
			continue
		}
		result, err := p.Build(b.ctx, head, p.fresh)
		if isOwnFault(err) {
			p.failure = err
			continue
		}
		if err != nil {
			return nil, err
		}
		p.built, head = result, result.commit
		for _, it := range p.fresh {
			there[it.wp.ID] = true
		}
		chain = append(chain, p)
	}
	return chain, nil
}

// isOwnFault reports whether a failure to build some work lies in that work.
func isOwnFault(err error) bool {
	return fault.Is(err, fault.MergeConflict) || fault.Is(err, fault.ResolutionDropsChange) || fault.Is(err, fault.MergeUnverified)
}

// needsBeyond returns the work that the part needs, and that is neither in it nor there.
func (p *part) needsBeyond(there map[status.ID]bool) []*plan.WP {
	var lacks []*plan.WP
	for _, it := range p.fresh {
		for _, need := range it.needs {
			isInPart := slices.ContainsFunc(p.items, func(other *item) bool { return other.wp == need })
			if !there[need.ID] && !isInPart && !slices.Contains(lacks, need) {
				lacks = append(lacks, need)
			}
		}
	}
	return lacks
}

func (b *batch) test(parts []*part) (verdict, error) {
	return b.target.Test(b.ctx, b.tip(parts), itemsOf(parts))
}

// tip returns the commit that has some parts, which were built one after another.
func (b *batch) tip(parts []*part) git.OID {
	if len(parts) == 0 {
		return b.target.onto
	}
	return parts[len(parts)-1].commit
}

func itemsOf(parts []*part) []*item {
	var items []*item
	for _, p := range parts {
		items = append(items, p.fresh...)
	}
	return items
}
