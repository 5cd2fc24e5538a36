package merge

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/queue"
)

// serve carries out some callers' wishes, with one batch for each target, and gives each caller its answer.
// It fails only if it is interrupted, or cannot begin.
func serve(t *turn, callers []*caller) (err error) {
	var activity queue.Activity
	var all []*request
	for _, c := range callers {
		activity.Serving = append(activity.Serving, c.ticket)
		hasResult := c.Result != nil // from a batch that has set it aside
		if hasResult {
			c.Result.Waiting = nil // that is looked at afresh
		} else {
			c.Result = &Result{Ready: true, KeepGoing: c.Options.KeepGoing}
		}
		mergers, err := c.requests()
		if err != nil {
			c.Error = fault.From(err)
		}
		for _, g := range mergers {
			all = append(all, &request{merger: g, caller: c})
			if len(mergers) == 1 && !hasResult {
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
	lastTarget := ""
	for len(all) > 0 {
		nextTarget := all[0].m.Plan.Target
		if nextTarget != lastTarget { // it has a config of its own
			site.setUp = notSetUp
		}
		lastTarget = nextTarget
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
		awaitsEarlierTask := r.m.Plan.After != "" && len(r.waiting) > 0
		if (r.refusal != nil || awaitsEarlierTask) && len(b.accepted) > 0 {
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
		r.caller.Error = cmp.Or(r.caller.Error, fault.From(err))
		if !r.KeepGoing || b.isShared {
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
	if len(items) > 0 {
		return b.target.Publish(b.tip(b.accepted), items, b.isStillWanted)
	}
	// Nothing lands, but work may be blamed, so the same must still hold.
	tip, err := b.target.s.Repo.Branch(b.target.m.Plan.Target)
	if err == nil && (tip != b.target.local || !b.isStillWanted()) {
		return errMoved
	}
	return err
}

func (b *batch) isStillWanted() bool { return !slices.ContainsFunc(b.requests, b.isWithdrawn) }

func (b *batch) isWithdrawn(r *request) bool { return !b.queue.IsAlive(r.caller.ticket) }
