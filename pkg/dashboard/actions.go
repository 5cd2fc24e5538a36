package dashboard

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/decision"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/oversight"
	"github.com/git-kitty/git-kitty/pkg/internal/wire"
	"github.com/git-kitty/git-kitty/pkg/merge"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// action turns a form into the request that the command would make. It has no rule of its own.
type action struct {
	verb string
	run  func(context.Context, *store.Store, form) (any, error)
}

var actions = map[string]action{
	"approve": {verb: "Approve", run: func(ctx context.Context, s *store.Store, f form) (any, error) {
		return giveVerdict(ctx, s, f, workflow.ReviewRequest{Approve: true})
	}},
	"reject": {verb: "Send back", run: func(ctx context.Context, s *store.Store, f form) (any, error) {
		return giveVerdict(ctx, s, f, workflow.ReviewRequest{Reject: true})
	}},
	"review": {verb: "Take into review", run: func(ctx context.Context, s *store.Store, f form) (any, error) {
		return workflow.Review(ctx, s, workflow.ReviewRequest{Subject: f.subject()})
	}},
	"answer": {verb: "Answer", run: func(_ context.Context, s *store.Store, f form) (any, error) {
		answer := decision.Closure{Answer: f.text("note")}
		return decision.Close(s, decision.CloseRequest{Subject: f.subject(), ID: f.Get("decision"), Outcome: decision.Resolved, Closure: answer})
	}},
	"unblock": {verb: "Unblock", run: func(ctx context.Context, s *store.Store, f form) (any, error) {
		return workflow.Move(ctx, s, workflow.MoveRequest{Subject: f.subject(), To: string(status.InProgress), Note: f.text("note")})
	}},
	"merge": {verb: "Merge", run: func(ctx context.Context, s *store.Store, f form) (any, error) {
		return merge.Run(ctx, s, merge.Request{Selector: binding.Selector{Mission: f.Get("mission")}, WPs: f.Values["wp"]})
	}},
	"resume": {verb: "Resume the merge", run: func(ctx context.Context, s *store.Store, f form) (any, error) {
		return merge.Run(ctx, s, merge.Request{Selector: binding.Selector{Mission: f.Get("mission")}, Resume: true})
	}},
	"abort": {verb: "Abort the merge", run: func(ctx context.Context, s *store.Store, f form) (any, error) {
		return merge.Run(ctx, s, merge.Request{Selector: binding.Selector{Mission: f.Get("mission")}, Abort: true})
	}},
	"revert": {verb: "Revert", run: func(ctx context.Context, s *store.Store, f form) (any, error) {
		return merge.Revert(ctx, s, merge.RevertRequest{Selector: binding.Selector{Mission: f.Get("mission")}, WPs: f.Values["wp"], Note: f.text("note")})
	}},
	"stop": {verb: "Stop the agent on", run: func(ctx context.Context, s *store.Store, f form) (any, error) {
		return oversight.Stop(ctx, s, f.subject().Selector)
	}},
}

type form struct{ url.Values }

func (f form) subject() workflow.Subject {
	return workflow.Subject{Selector: binding.Selector{Mission: f.Get("mission"), WP: f.Get("wp")}}
}

// text returns what was typed, without the carriage returns that browsers add.
func (f form) text(name string) string {
	return strings.TrimSpace(strings.ReplaceAll(f.Get(name), "\r\n", "\n"))
}

// draftComment knows the commit that was on screen as it was written.
type draftComment struct {
	status.Comment
	Commit string `json:"commit"`
}

func giveVerdict(ctx context.Context, s *store.Store, f form, verdict workflow.ReviewRequest) (*workflow.Reviewed, error) {
	req := workflow.CommentedReview{ReviewRequest: verdict}
	req.Subject, req.Note, req.Commit = f.subject(), f.text("note"), f.text("commit")
	var drafts []draftComment
	if err := json.Unmarshal([]byte(cmp.Or(f.Get("comments"), "[]")), &drafts); err != nil || req.Commit == "" {
		return nil, fault.New(fault.Usage, "a verdict needs the commit that it is for, and any comments as a list; load the page again").Try("git kitty help review")
	}
	for _, draft := range drafts {
		switch {
		case strings.TrimSpace(draft.Text) == "":
		case draft.Commit == "" || draft.Commit == req.Commit:
			req.Comments = append(req.Comments, draft.Comment)
		default: // its line may be another by now
			req.Note = strings.TrimSpace(fmt.Sprintf("%s\n\n%s as of %.10s: %s", req.Note, draft.Place(), draft.Commit, draft.Text))
		}
	}
	return workflow.ReviewWithComments(ctx, s, req)
}

// act starts a job, and sends the browser back to its page, which shows how that goes.
func (st *site) act(w http.ResponseWriter, r *http.Request) {
	const patience = 2 * time.Second // most have ended by then
	name := r.PathValue("action")
	a, isKnown := actions[name]
	err := r.ParseForm()
	namesMission := err == nil && r.PostForm.Get("mission") != ""
	switch {
	case name == "dismiss":
		st.jobs.dismiss()
	case !isKnown:
		http.NotFound(w, r)
		return
	case !namesMission:
		http.Error(w, "The form names no mission.", http.StatusBadRequest)
		return
	default:
		f := form{r.PostForm}
		title := strings.Join(strings.Fields(a.verb+" "+f.Get("wp")), " ") + " · " + f.Get("mission")
		select {
		case <-st.jobs.start(title, f.Get("draft"), st.workOf(a, f)):
		case <-time.After(patience):
		}
	}
	back := baseOf(r) + "/"
	if from, err := url.Parse(r.Referer()); err == nil && strings.HasPrefix(from.Path, back) {
		back = from.RequestURI()
	}
	http.Redirect(w, r, back, http.StatusSeeOther)
}

// workOf opens the project afresh, as a command would.
func (st *site) workOf(a action, f form) work {
	return func(ctx context.Context, progress func(string)) (failure *fault.Error, warnings []fault.Warning) {
		defer func() {
			if p := recover(); p != nil {
				failure = fault.From(fault.Bug(p))
			}
		}()
		s, err := store.Open(st.dir)
		if err != nil {
			return fault.From(err), nil
		}
		defer s.Close()
		s.Progress = progress
		s.Repo.SetContext(ctx)
		result, err := a.run(ctx, s, f)
		result, failure = wire.Settle(result, s.Noted(), err)
		if noted, hasNotes := result.(interface{ Noted() []fault.Warning }); hasNotes {
			warnings = noted.Noted()
		}
		return failure, warnings
	}
}
