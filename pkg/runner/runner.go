// Package runner supervises agents: it gives them work, has that reviewed, and lands it.
//
// One goroutine decides, from the boards. Each job and each landing has a goroutine and a store of
// its own, and reports back when it ends. All that must outlast a run is on the boards, so running it again carries on.
package runner

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/oversight"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/rounds"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/usage"
	"github.com/git-kitty/git-kitty/pkg/internal/runs"
	"github.com/git-kitty/git-kitty/pkg/internal/submit"
	"github.com/git-kitty/git-kitty/pkg/merge"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// Request asks for work to be driven. What is left zero comes from the config.
type Request struct {
	workflow.Subject
	// Implementer and Reviewer are command lines.
	Implementer, Reviewer string
	// Jobs is how many commands run at once, and Rounds how often one work package is implemented.
	Jobs, Rounds int
	// Limit is the longest that one command may run.
	Limit time.Duration
	// Merge lands a mission once it is all approved.
	Merge       bool
	NotBulkEdit bool
	// Observe is told of each job as it starts and as it ends, and with Land of what becomes of approved work.
	Observe func(Job)

	// With names the preset for each role that has no other agent, and ReviewWith the reviewer's.
	With, ReviewWith string
	// Land lands each work package as soon as it is approved.
	Land bool
	// All takes every mission and task, and those that are added meanwhile.
	All bool
	// Idea starts a mission, and has it planned. Yes accepts such a plan without a person.
	Idea string
	Yes  bool
	// Budget is a cost or a number of tokens, as people type it, past which nothing is started.
	Budget string
	// Tick is called every few seconds, by the goroutine that calls Observe.
	Tick func()
}

// Job is one run of an agent's command.
type Job struct {
	WP    status.Code `json:"wp_id"`
	Role  string      `json:"role" jsonschema:"implement, review or plan"`
	Round int         `json:"round"`
	// Outcome is empty while it runs.
	Outcome    string `json:"outcome" jsonschema:"handed_in, approved, rejected, planned, refused, parked, api_error, stopped, taken or failed"`
	Detail     string `json:"detail"`
	OutputFile string `json:"output_file"`

	Mission string      `json:"mission_slug"`
	Usage   usage.Usage `json:"usage"`

	warnings []fault.Warning
	// isOurFault is set if it was refused for something that the agent did not do.
	isOurFault bool
	// hint leads on from a failure.
	hint string
}

// The roles. Observe alone is told of the last.
const (
	implement = "implement"
	review    = "review"
	planning  = "plan"
	land      = "land"
)

// The outcomes.
const (
	handedIn = "handed_in"
	approved = "approved"
	rejected = "rejected"
	// planned is one step of planning that has passed.
	planned = "planned"
	// refused work has not passed a gate, and is tried again.
	refused = "refused"
	// parked work waits for an answer.
	parked   = "parked"
	apiError = "api_error"
	stopped  = "stopped"
	// taken work has gone to another agent.
	taken  = "taken"
	failed = "failed"

	landed    = "landed"
	submitted = "submitted"
	returned  = "returned"
)

// Result says how far the work got.
type Result struct {
	// Mission, Unfinished and Merged are empty under All.
	Mission string `json:"mission_slug"`
	Jobs    []Job  `json:"runs"`
	// Unfinished lists the work that is not approved.
	Unfinished []status.Code `json:"unfinished_wps"`
	Merged     []status.Code `json:"merged_wps"`
	// Requests is what has gone up instead, under merge.via: pr.
	Requests []submit.PullRequest `json:"pull_requests"`
	Next     string               `json:"next_command"`

	// Landed is Merged with the missions.
	Landed  []merge.Work `json:"landed"`
	Waiting []Waiting    `json:"waiting"`
	// Usage is the sum of the jobs'.
	Usage usage.Usage `json:"usage"`
	fault.Outcome
	fault.Notes
}

// runner is one run. Its jobs read only Request, crew, entry's names and root; the rest is the deciding goroutine's.
type runner struct {
	Request
	crew
	root     string
	s        *store.Store
	registry runs.Registry
	entry    runs.Run
	result   *Result

	// ctx ends when the run is interrupted or stopped.
	ctx  context.Context
	stop context.CancelFunc
	// ended brings what is to be done about a job or a landing that is over.
	ended    chan func()
	missions []*mission
	// passedOver is the missions that All could not take, and has warned of.
	passedOver map[string]bool
	// jobs and landings count those that are running, and turns numbers the agents' calls.
	jobs, landings int
	turns          *atomic.Int64
	// halt is why no more agents are started.
	halt     *fault.Error
	backoffs map[string]*rounds.Backoff
	// isPausing is set while some work waits only for a backoff to end.
	isPausing bool
	notifier  *notifier
}

// Run keeps the slots busy until no work can be taken.
func Run(ctx context.Context, s *store.Store, req Request) (*Result, error) {
	r, first, err := newRunner(s, req)
	if err != nil {
		return nil, err
	}
	r.ctx, r.stop = context.WithCancel(ctx)
	defer r.stop()
	oversight.Sweep(s)
	leave, err := r.registry.Enter(r.entry)
	if err != nil {
		return nil, err
	}
	defer leave()
	defer r.unlockMissions()
	if first != nil {
		if err := r.take(first); err != nil {
			return nil, err
		}
	}

	r.introduceCrew()
	r.supervise()
	r.landWholeMissions()

	// What follows must happen although the run was interrupted.
	defer s.Repo.SetContext(s.Repo.Context())
	s.Repo.SetContext(context.WithoutCancel(ctx))
	r.releaseClaims()
	r.conclude()
	r.notifier.finish(r.result)
	return r.result, nil
}

func (r *runner) releaseClaims() {
	for _, ms := range r.missions {
		r.warn(oversight.LetAllGo(r.s, ms.name, r.implementer.Actor, "its run has ended"), "the run still has claims in "+ms.name.Slug)
	}
}

// warn notes an error, which may be nil, that need not end the run.
func (r *runner) warn(err error, consequence string) {
	if err != nil {
		r.s.Note(fault.Warn(fault.From(err).Code, "%s: %v", consequence, err))
	}
}
