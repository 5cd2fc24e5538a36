package tasks

import (
	"cmp"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/submit"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// submit is land for a target that takes only pull requests. The review is the forge's, so nothing is approved here.
func (l *lander) submit() error {
	if l.m.Of(l.wp).State == status.InProgress {
		if _, err := workflow.Move(l.ctx, l.s, workflow.MoveRequest{Subject: l.Subject, To: string(status.ForReview)}); err != nil {
			return err
		}
	}
	submitted, err := submit.Run(l.ctx, l.s, submit.Request{Selector: binding.Selector{Mission: l.m.ID}, Agent: l.Agent, WPs: []string{string(l.wp.Code)}})
	if err != nil {
		return err
	}
	if failure := submitted.Failure(); failure != nil {
		return failure
	}
	st, err := l.reread()
	if err != nil {
		return err
	}
	r := l.result
	r.State, r.Commit, r.Requests = st.State, git.OID(st.Reviewed().Commit), submitted.Requests
	r.Next = cmp.Or(wayOut(l.s), submitted.Next)
	for _, request := range submitted.Requests {
		r.Changed = r.Changed || request.Action != submit.Unchanged
	}
	r.Pushed = r.Changed
	switch {
	case st.State == status.Done:
		r.Commit = git.OID(st.Landing.Commit)
	case len(submitted.Waiting) > 0:
		waiting := submitted.Waiting[len(submitted.Waiting)-1]
		return fault.New(waiting.Code, "%s", waiting.Note).Try(waiting.Hint)
	case st.State == status.InProgress:
		r.WaitsFor = "the changes that " + string(st.Rejection.By) + " has asked for"
	default:
		r.WaitsFor = "the merge of its pull request"
	}
	return nil
}
