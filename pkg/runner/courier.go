package runner

import (
	"os"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/queue"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/submit"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/merge"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// courier makes one attempt to land or submit a mission's work, with a store of its own.
type courier struct {
	run     *runner
	mission string
	// ready is the work that it is sent with. It is empty for the whole mission.
	ready         []string
	withDocuments bool
	viaRequests   bool
}

func (c courier) deliver() delivery {
	d := delivery{waiting: map[status.Code]string{}}
	s, err := store.Open(c.run.root)
	if err != nil {
		return delivery{failure: fault.From(err)}
	}
	defer s.Close()
	s.Repo.SetContext(c.run.ctx)
	send := c.merge
	if c.viaRequests {
		send = c.submit
	}
	if err := send(s, &d); err != nil {
		d.failure = fault.From(err)
	}
	d.warnings = s.Noted()
	return d
}

func (c courier) merge(s *store.Store, d *delivery) error {
	request := merge.Request{Selector: binding.Selector{Mission: c.mission}, Agent: c.run.Agent, WPs: c.ready, KeepGoing: c.run.Land}
	merged, err := merge.Run(c.run.ctx, s, request)
	if err != nil {
		return err
	}
	s.Note(merged.Noted()...)
	d.landed, d.returned = merged.Landed, merged.Returned
	for _, held := range merged.Waiting {
		d.waiting[held.WP] = held.Note
	}
	return nil
}

func (c courier) submit(s *store.Store, d *delivery) error {
	request := submit.Request{Selector: binding.Selector{Mission: c.mission}, Agent: c.run.Agent}
	if !c.withDocuments { // they go up only when no work is named
		request.WPs = c.ready
	}
	sent, err := submit.Run(c.run.ctx, s, request)
	if err != nil {
		return err
	}
	d.requests = sent.Requests
	var problems []fault.Problem
	for _, waiting := range sent.Waiting {
		isOwnWork := waiting.WP != nil && waiting.Mission == c.mission
		isForAgent := waiting.Code == fault.MergeConflict || waiting.Code == fault.MergeTestsFailed
		switch {
		case c.run.Land && isOwnWork && isForAgent && slices.Contains(c.ready, string(*waiting.WP)):
			if err := c.sendBack(s, d, waiting); err != nil {
				return err
			}
		case waiting.IsFailure():
			problems = append(problems, waiting.Problem())
		case isOwnWork:
			d.waiting[*waiting.WP] = waiting.Note
		}
	}
	if len(problems) > 0 {
		return fault.Join(problems)
	}
	return nil
}

// sendBack does for work that cannot go up what the queue does for work that cannot land.
func (c courier) sendBack(s *store.Store, d *delivery, waiting submit.Waiting) error {
	const mostOutput = 4 << 10
	held := merge.Held{Work: merge.Work{Mission: c.mission, WP: *waiting.WP}, Reason: queue.HeldByTests, Note: waiting.Note}
	if waiting.Code == fault.MergeConflict {
		held.Reason = queue.HeldByConflict
	}
	if output, err := os.ReadFile(waiting.OutputFile); err == nil {
		held.Note += "\nThe output ends:\n\n" + text.Tail(string(output), mostOutput)
	}
	_, err := workflow.Review(c.run.ctx, s, workflow.ReviewRequest{
		Subject: workflow.Subject{Selector: binding.Selector{Mission: c.mission, WP: string(held.WP)}, Agent: actor.Queue},
		Reject:  true,
		Note:    held.Note,
		Commit:  waiting.Commit,
	})
	switch {
	case queue.HasMovedOn(err):
		d.waiting[held.WP] = waiting.Note
	case err != nil:
		return err
	default:
		d.returned = append(d.returned, held)
	}
	return nil
}
