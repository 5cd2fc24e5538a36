package merge

import (
	"fmt"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/failpoint"
	"github.com/git-kitty/git-kitty/pkg/internal/queue"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// conclude gives a request its share of what the batch has come to.
func (b *batch) conclude(r *request) error {
	if r.refusal != nil {
		return r.refusal
	}
	result := r.caller.Result
	result.Waiting = append(result.Waiting, r.waiting...)
	var landed []status.Code
	for _, p := range b.parts {
		switch {
		case p.request != r:
		case slices.Contains(b.accepted, p):
			for _, it := range p.items {
				landed = append(landed, it.wp.Code)
			}
			result.noteAutomatic(p.fresh)
		case !r.KeepGoing:
			r.setAside()
			return p.whyNot()
		default:
			if err := b.holdBack(p, result); err != nil {
				return err
			}
		}
	}
	if len(landed) > 0 {
		r.reportTests(result, b.tests)
	}
	if err := r.finish(result, landed); err != nil {
		return err
	}
	r.suggestNext(result)
	return b.target.reportPush(r.merger, result)
}

func (p *part) whyNot() error {
	if p.failure != nil {
		return p.failure
	}
	return fault.New(fault.MissionNotReady, "%s cannot land without %s", p.items[len(p.items)-1].wp.Code, text.List(plan.Codes(p.lacks))).Try(p.m.Command("status"))
}

// holdBack sends the work of a part that failed back to its holder. Work that only lacks other work stays approved.
func (b *batch) holdBack(p *part, result *Result) error {
	for _, it := range p.items {
		held := Held{Work: it.work(), Reason: queue.HeldByDependency, Note: p.whyNot().Error()}
		isAtFault := p.failure != nil && it == p.items[len(p.items)-1]
		if !isAtFault {
			result.Waiting = append(result.Waiting, held)
			continue
		}
		held = p.describeFailure(it)
		err := b.sendBack(it, held.Note)
		switch {
		case queue.HasMovedOn(err):
			held.Reason = queue.HeldAsNotReady
			result.Waiting = append(result.Waiting, held)
		case err != nil:
			return err
		default:
			result.Returned = append(result.Returned, held)
		}
	}
	return nil
}

func (p *part) describeFailure(it *item) Held {
	const mostOutput = 4 << 10
	failure := fault.From(p.failure)
	held := Held{Work: it.work(), Reason: queue.HeldByConflict, Paths: failure.Paths, OutputFile: failure.OutputFile}
	catchUp := spell.CatchUp(p.m, it.wp)
	if failure.Code != fault.MergeTestsFailed {
		held.Note = fmt.Sprintf("%s. Bring the target into the lane, resolve that, and hand in again: %s", failure.Message, catchUp)
		return held
	}
	held.Reason = queue.HeldByTests
	held.Note = fmt.Sprintf("%s passes the tests without %s, and fails them with it: %s\nBring the target into the lane to see that, mend it, and hand in again: %s\nAll of the output is in %s. It ends:\n\n%s",
		p.m.Plan.Target, it.wp.Code, failure.Message, catchUp, failure.OutputFile, text.Tail(failure.Output, mostOutput))
	return held
}

// sendBack rejects work, unless the batch has done so for an earlier caller.
func (b *batch) sendBack(it *item, note string) error {
	if slices.ContainsFunc(b.sentBack, it.isSame) {
		return nil
	}
	if err := failpoint.Reach("return " + string(it.wp.Code)); err != nil {
		return err
	}
	g := it.by
	rejection := workflow.ReviewRequest{
		Subject: workflow.Subject{Selector: binding.Selector{Mission: g.m.Slug, WP: string(it.wp.Code)}, Agent: actor.Queue},
		Reject:  true,
		Note:    note,
		Commit:  g.m.Of(it.wp).Reviewed().Commit,
	}
	if _, err := workflow.Review(b.ctx, g.s, rejection); err != nil {
		return err
	}
	b.sentBack = append(b.sentBack, it)
	return dropStoppedMerge(it)
}

// dropStoppedMerge ends a plain merge that has stopped with this work in it, and so can never go on. What its person has done is kept.
func dropStoppedMerge(it *item) error {
	s := it.by.s
	j, _ := findJournal(s, plainSite) // a damaged one names no mission
	if j == nil || j.MissionID != it.by.m.ID || j.Strategy == reverting {
		return nil
	}
	if len(j.Only) > 0 && !slices.Contains(j.Only, it.wp.ID) {
		return nil
	}
	s.Note(fault.Warn(fault.MergeInProgress, "the merge of %s that had stopped is dropped, since %s has gone back to its holder", j.Slug, it.wp.Code))
	_, err := abort(s, Request{}, j)
	return err
}
