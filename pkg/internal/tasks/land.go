// Package tasks has the commands of an ordinary day. Each is about one task, or one work
// package of a mission, and is a short way of saying what the other operations do.
package tasks

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/internal/queue"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/runs"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/submit"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/merge"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// LandRequest asks for one piece of work to go from where it stands to its target.
type LandRequest struct {
	workflow.Subject
	Message      string `json:"message,omitempty" jsonschema:"commit what is uncommitted first, with this message"`
	Strategy     string `json:"strategy,omitempty" jsonschema:"merge, squash or rebase; the config's if empty"`
	Push         bool   `json:"push,omitempty"`
	KeepWorktree bool   `json:"keep_worktree,omitempty"`
}

// Landed says how far the work has got.
type Landed struct {
	workflow.About
	Name   string       `json:"name"`
	Target string       `json:"target_branch"`
	State  status.State `json:"lane"`
	// Changed is false if it had landed already.
	Changed bool `json:"changed"`
	// Commit is the target's commit that brought the work, or what is handed in while that waits for a review.
	Commit       git.OID `json:"commit"`
	SelfApproved bool    `json:"self_approved"`
	// WaitsFor says who must act, if the work has only been handed in.
	WaitsFor   string            `json:"waits_for"`
	Automatic  []merge.Automatic `json:"automatic"`
	Removed    []string          `json:"removed_branches"`
	TestOutput string            `json:"test_output_file,omitempty"`
	Pushed     bool              `json:"pushed"`
	// Requests is what has gone up instead, under merge.via: pr.
	Requests []submit.PullRequest `json:"pull_requests"`
	Next     string               `json:"next_command"`
	fault.Notes
}

// lander is one run of land. m and wp follow what it records.
type lander struct {
	LandRequest
	ctx    context.Context
	s      *store.Store
	m      *store.Mission
	wp     *plan.WP
	result *Landed
}

// Land hands the work in, approves it as its author, and merges it through the queue.
// Each step is skipped if it has been taken, so running it again carries on.
func Land(ctx context.Context, s *store.Store, req LandRequest) (*Landed, error) {
	if err := landing.CheckStrategy(req.Strategy, "git kitty help land"); err != nil {
		return nil, err
	}
	m, wp, err := req.FindWP(s)
	if err != nil {
		return nil, err
	}
	req.Selector = selectorOf(m, wp) // the worktree that named it may be about to go
	l := &lander{LandRequest: req, ctx: ctx, s: s, m: m, wp: wp}
	l.result = &Landed{About: workflow.About{Mission: m.Slug, WP: wp.Code}, Name: spell.Name(m, wp), Target: m.Plan.Target}
	if err := l.requireCommitted(); err != nil {
		return nil, err
	}

	return l.result, l.run()
}

func (l *lander) run() error {
	if l.m.ViaRequests() {
		return l.submit()
	}
	returned, err := l.try(throughQueue)
	if conflicts(returned) {
		if err = l.catchUp(); err != nil {
			return err
		}
		returned, err = l.try(throughQueue) // the lane's own merge needed no decision
	}
	// The lane has the target, so the conflict is with work that it was built on and that is gone.
	if conflicts(returned) {
		returned, err = l.try(stoppingAtConflicts)
	}
	if returned != nil {
		return l.testsFailed(*returned)
	}
	return err
}

func conflicts(returned *merge.Held) bool {
	return returned != nil && returned.Reason == queue.HeldByConflict
}

// manner is how a merge meets a conflict: by sending the work back, or by stopping for a person.
type manner bool

const (
	throughQueue        manner = true
	stoppingAtConflicts manner = false
)

func selectorOf(m *store.Mission, wp *plan.WP) binding.Selector {
	return binding.Selector{Mission: m.ID, WP: string(wp.Code)}
}

func (l *lander) command(flags ...string) string {
	return spell.On(l.m, l.wp, "land", flags...) + spell.AgentFlag(situation.Named(l.Agent, ""))
}

// requireCommitted commits what is not, if there is a message for that.
func (l *lander) requireCommitted() error {
	st := l.m.Of(l.wp)
	if !st.Active() && st.State != status.Approved {
		return nil
	}
	if err := l.requireNoAgentAtWork(); err != nil {
		return err
	}
	if l.wp.IsPlanning() || lanes.Successor(l.m, l.wp) != nil { // the worktree is not its own, and hand-in knows what to look at
		return l.commitIfAsked()
	}
	ws, err := workspace.Resolve(l.s, l.m, l.wp)
	if err != nil {
		return err
	}
	if ws.Worktree != nil && len(ws.Worktree.MergeHeads()) > 0 {
		return fault.New(fault.MergeConflict, "a merge is unfinished in %s; resolve it, git add the files, and conclude it. Then run: %s", ws.Path, l.command()).
			With(fault.Details{WP: string(l.wp.Code), Workspace: ws.Path}).Try(ws.Git("commit", "--no-edit"))
	}
	err = ws.RequireClean()
	switch {
	case !fault.Is(err, fault.WorktreeDirty):
		return err
	case l.Message == "":
		return fault.From(err).Try(l.command("-m", messages.For(l.m).Work(l.wp)))
	}
	if err := l.commitIfAsked(); err != nil {
		return err
	}
	return ws.RequireClean() // only its own files were committed
}

// requireNoAgentAtWork is for a request without a name, which could otherwise be the holder's.
func (l *lander) requireNoAgentAtWork() error {
	registry := runs.Registry{CommonDir: l.s.Repo.CommonDir}
	turn, st := registry.Latest(l.m.ID, l.wp.ID), l.m.Of(l.wp)
	if turn == nil || !registry.IsRunning(*turn) || st.State != status.InProgress || situation.Named(l.Agent, "").Named {
		return nil
	}
	return fault.New(fault.AlreadyClaimed, "%s is still at work on %s; let it finish, or stop it", turn.Agent, spell.Name(l.m, l.wp)).Try(spell.On(l.m, l.wp, "stop"))
}

func (l *lander) commitIfAsked() error {
	if l.Message == "" {
		return nil
	}
	_, err := workflow.Commit(l.s, workflow.CommitRequest{Subject: l.Subject, Message: l.Message})
	return err
}

// try takes the work as far as it can go, and returns it if the queue has sent it back.
func (l *lander) try(how manner) (*merge.Held, error) {
	vouched, err := workflow.Vouch(l.s, l.Subject)
	if err != nil {
		return nil, err
	}
	if vouched.To.UnderReview() {
		return nil, l.describeWait(vouched)
	}

	merged, err := merge.Run(l.ctx, l.s, merge.Request{
		Selector:      binding.Selector{Mission: l.m.ID},
		WPs:           []string{string(l.wp.Code)},
		Agent:         l.Agent,
		Strategy:      l.Strategy,
		Push:          l.Push,
		KeepWorktrees: l.KeepWorktree,
		KeepGoing:     how == throughQueue,
	})
	switch {
	case fault.Is(err, fault.TargetCheckoutDirty), fault.Is(err, fault.Busy):
		return nil, fault.From(err).Try(l.command())
	case err != nil:
		return nil, err
	case len(merged.Returned) > 0:
		return &merged.Returned[0], nil
	case len(merged.Waiting) > 0:
		return nil, l.heldUp(merged.Waiting[0])
	}
	return nil, l.describeLanding(merged)
}

func (l *lander) reread() (*status.Standing, error) {
	m, wp, err := l.FindWP(l.s)
	if err != nil {
		return nil, err
	}
	l.m, l.wp = m, wp
	return m.Of(wp), nil
}

func (l *lander) describeWait(handedIn *workflow.Moved) error {
	st, err := l.reread()
	if err != nil {
		return err
	}
	r := l.result
	r.State, r.Changed, r.Commit = st.State, handedIn.Changed, handedIn.Commit
	r.WaitsFor = "a review by somebody other than " + text.List(st.Authors)
	if st.State == status.InReview && !slices.Contains(st.Authors, st.Actor) {
		r.WaitsFor = "the verdict of " + string(st.Actor)
	}
	r.Next = spell.On(l.m, l.wp, "review")
	return nil
}

func (l *lander) describeLanding(merged *merge.Result) error {
	st, err := l.reread()
	if err != nil {
		return err
	}
	r := l.result
	r.State = st.State
	r.Changed = len(merged.Merged) > 0
	r.Commit = merged.Commit
	if st.Landing != nil && st.Landing.Commit != "" {
		r.Commit = git.OID(st.Landing.Commit)
	}
	r.SelfApproved = st.SelfApproved()
	r.Automatic, r.Removed = merged.Automatic, merged.Removed
	r.TestOutput, r.Pushed = merged.TestOutput, merged.Pushed
	r.Next = cmp.Or(wayOut(l.s), merged.Next)
	return nil
}

// wayOut returns the command that leaves the worktree that this one was typed in, if that is gone.
func wayOut(s *store.Store) string {
	if s.Repo.Workdir == "" || files.Exists(s.Repo.Workdir) {
		return ""
	}
	return text.Command("cd", s.Root)
}

// catchUp brings the conflict that sent the work back into its lane.
func (l *lander) catchUp() error {
	_, err := workflow.CatchUp(l.ctx, l.s, workflow.CatchUpRequest{Subject: l.Subject})
	if !fault.Is(err, fault.MergeConflict) {
		return err
	}
	conflict := fault.From(err)
	conflict.Mission = l.m.Slug
	conflict.Message += "\nNothing has landed. Once the resolution is committed, run: " + l.command()
	return conflict
}

func (l *lander) testsFailed(held merge.Held) error {
	details := fault.Details{Mission: l.m.Slug, WP: string(l.wp.Code), Paths: held.Paths, OutputFile: held.OutputFile}
	output, _ := os.ReadFile(held.OutputFile) // the error names the file in any case
	details.Output = text.Tail(string(output), 4<<10)
	return fault.New(fault.MergeTestsFailed, "%s passes the tests without %s, and fails them with it; all of the output is in %s\n"+
		"Nothing has landed, and the work is in progress again. Catch up to see what the tests saw, mend it, and run: %s", l.m.Plan.Target, l.result.Name, held.OutputFile, l.command()).
		With(details).Try(spell.CatchUp(l.m, l.wp))
}

func (l *lander) heldUp(held merge.Held) error {
	code := cmp.Or(held.Code, fault.MissionNotReady)
	if held.Reason == queue.HeldByDependency {
		code = fault.DependencyNotReady
	}
	return fault.New(code, "%s", held.Note).With(fault.Details{Mission: l.m.Slug, WP: string(l.wp.Code), Paths: held.Paths}).Try(cmp.Or(held.Hint, l.m.Command("status")))
}
