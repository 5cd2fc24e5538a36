// Package merge lands approved work on its target as one verified transaction.
//
// A merge checks everything, builds its result beside the target, tests it, and
// only then moves the target, in one step that carries both the code and the
// done events. Each run plans afresh from the log and reuses what its journal
// shows to be still valid, so resuming, rerunning after a kill and catching up
// with a target that moved are one code path.
package merge

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/lock"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// The strategies.
const (
	// Merge gives each work package a merge commit.
	Merge = "merge"
	// Squash gives each work package one commit.
	Squash = "squash"
	// Rebase replays each work package's commits.
	Rebase = "rebase"
)

// Request asks for a mission's approved work to land.
type Request struct {
	binding.Selector
	Agent    string   `json:"agent,omitempty"`
	Strategy string   `json:"strategy,omitempty" jsonschema:"merge, squash or rebase; the config's if empty"`
	WPs      []string `json:"wps,omitempty" jsonschema:"land only these work packages"`
	DryRun   bool     `json:"dry_run,omitempty" jsonschema:"forecast the merge, and change nothing"`
	Resume   bool     `json:"resume,omitempty" jsonschema:"go on with the unfinished merge"`
	Abort    bool     `json:"abort,omitempty" jsonschema:"drop the unfinished merge"`
	PR       bool     `json:"pr,omitempty" jsonschema:"build a branch for a pull request, and leave the target alone"`
	Push     bool     `json:"push,omitempty"`

	KeepWorktrees bool `json:"keep_worktree,omitempty" jsonschema:"leave the lanes' worktrees and branches when their work has landed"`
	KeepBranches  bool `json:"keep_branch,omitempty" jsonschema:"leave the lanes' branches"`
}

// Result says what a merge did, or would do.
type Result struct {
	Mission  string `json:"mission_slug"`
	Target   string `json:"target_branch"`
	Strategy string `json:"strategy"`
	// Merged is what is now in Commit, the tip of the target or of the pull request's branch.
	Merged       []status.Code `json:"merged_wps"`
	Commit       git.OID       `json:"commit"`
	SelfApproved []status.Code `json:"self_approved_wps"`
	Forced       []status.Code `json:"forced_approval_wps"`
	Resolutions  []Resolution  `json:"resolutions"`
	Automatic    []Automatic   `json:"automatic"`
	Removed      []string      `json:"removed_branches"`
	TestOutput   string        `json:"test_output_file,omitempty"`
	Pushed       bool          `json:"pushed"`
	Aborted      bool          `json:"aborted"`
	DryRun       bool          `json:"dry_run"`
	Next         string        `json:"next_command"`

	Branch          string `json:"pr_branch,omitempty"`
	Title           string `json:"pr_title,omitempty"`
	Description     string `json:"pr_description,omitempty"`
	DescriptionFile string `json:"pr_description_file,omitempty"`

	// The rest is the forecast of a dry run.
	Ready     bool            `json:"ready"`
	Order     []status.Code   `json:"order"`
	NotReady  []fault.Problem `json:"not_ready"`
	Conflicts []Conflict      `json:"conflicts"`
	fault.Notes
}

// merger is one run of a merge.
type merger struct {
	s     *store.Store
	m     *store.Mission
	actor status.Actor
	// asker is whom the next command is for.
	asker  actor.Actor
	policy project.Config
	j      *journal
	// resumed is set for merge --resume.
	resumed bool
	// head is the result so far.
	head git.OID
}

// errMoved means that the target or the approvals changed under the merge.
var errMoved = errors.New("the mission changed during the merge")

// Run carries out a Request.
func Run(ctx context.Context, s *store.Store, req Request) (*Result, error) {
	if err := req.check(); err != nil {
		return nil, err
	}
	if req.DryRun {
		return forecast(s, req)
	}
	release, err := acquire(ctx, s)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := workspace.Mend(s); err != nil {
		return nil, err
	}
	j, err := findJournal(s)
	if req.Abort {
		return abort(s, req, j)
	}
	if err != nil {
		return nil, err
	}
	g, err := begin(s, req, j)
	if err != nil {
		return nil, err
	}
	if g.j.Conflict == nil { // during a conflict, what a person has done there is its resolution
		if err := g.j.rescue(s); err != nil {
			return nil, err
		}
	}
	r, err := g.run(ctx)
	if err != nil && g.worthResuming(err) {
		_ = g.j.leave() // the failure at hand is the one to report
	} else if err != nil {
		_ = g.j.discard(s) // the next merge clears what is left
	}
	return r, err
}

const lockName = "merge"

// acquire waits briefly for the one merge that a clone may run at a time.
func acquire(ctx context.Context, s *store.Store) (release func(), err error) {
	release, err = lock.Wait(ctx, s.Repo.CommonDir, lockName, 20*time.Second)
	if fault.Is(err, fault.Busy) {
		what := "another merge"
		if j, _ := findJournal(s); j != nil { // it only adds a name to the message
			what = "the merge of " + j.Slug
		}
		return nil, fault.New(fault.MergeInProgress, "%s is running now; wait for it to end", what).Try("pgrep -fl git-kitty")
	}
	return release, err
}

func (req Request) check() error {
	switch {
	case !slices.Contains([]string{"", Merge, Squash, Rebase}, req.Strategy):
		return fault.New(fault.Usage, "%q is not a strategy; they are merge, squash and rebase", req.Strategy).Try("git kitty merge --help")
	case req.Abort && req.Resume, req.DryRun && (req.Abort || req.Resume):
		return fault.New(fault.Usage, "--dry-run, --resume and --abort exclude each other").Try("git kitty merge --help")
	}
	return nil
}

// begin settles which mission is merged, and with which options.
func begin(s *store.Store, req Request, j *journal) (g *merger, err error) {
	g = &merger{s: s, j: j, asker: situation.Named(req.Agent, "")}
	switch {
	case req.Resume && j == nil:
		return nil, fault.New(fault.NoMergeInProgress, "there is no merge to resume").Try(statusHint(s, req))
	case req.Resume && req.Context == "" && req.Mission == "":
		g.m, err = s.Read(store.Name{Slug: j.Slug, ID: j.MissionID})
	default:
		g.m, err = req.FindMission(s)
	}
	if err != nil {
		return nil, err
	}
	if j != nil && j.MissionID != g.m.ID {
		return nil, j.inProgress()
	}
	asked, err := g.configure(req)
	if err != nil {
		return nil, err
	}
	if j != nil && !req.Resume && g.awaitsResolution() {
		return nil, j.inProgress()
	}
	g.resumed = req.Resume
	if g.actor, err = s.Actor(req.Agent); err != nil {
		return nil, err
	}
	if j == nil {
		g.j = &journal{MissionID: g.m.ID, Slug: g.m.Slug}
	}
	// Keeping more can do no harm, so a merge may be told to at any time.
	g.j.KeepWorktrees = g.j.KeepWorktrees || asked.KeepWorktrees
	g.j.KeepBranches = g.j.KeepBranches || asked.KeepBranches
	if !req.Resume {
		g.j.options = asked
	} else if req.Strategy != "" && req.Strategy != j.Strategy || req.PR && !j.PR || req.Push && !j.Push || len(req.WPs) > 0 {
		s.Note(fault.Warn(fault.FlagIgnored, "--resume keeps the options that the merge began with"))
	}
	return g, s.Repo.CheckIdentity()
}

// awaitsResolution reports whether the merge has stopped on a conflict, and could
// go on from there. Once the work has been rejected, say, it gives way to a new merge.
func (g *merger) awaitsResolution() bool {
	if g.j.Conflict == nil {
		return false
	}
	items, problems, err := g.choose(g.m)
	if err != nil {
		return true
	}
	return len(problems) == 0 && slices.ContainsFunc(items, g.j.Conflict.isOf)
}

func statusHint(s *store.Store, req Request) string {
	if m, err := req.FindMission(s); err == nil {
		return m.Command("merge")
	}
	return "git kitty status"
}

func (g *merger) run(ctx context.Context) (*Result, error) {
	const attempts = 10
	for range attempts {
		r, err := g.attempt(ctx)
		if !errors.Is(err, errMoved) {
			return r, err
		}
		g.s.Progress(g.m.Plan.Target + " or the approvals changed; merging again")
		if g.m, err = g.s.Read(g.m.Name()); err != nil {
			return nil, err
		}
		if g.policy, err = g.s.Policy(g.m.Plan.Target); err != nil {
			return nil, err
		}
	}
	return nil, fault.New(fault.Busy, "%s moved during each of %d attempts to land on it", g.m.Plan.Target, attempts).Try("git kitty merge --resume")
}

func (g *merger) attempt(ctx context.Context) (*Result, error) {
	items, problems, err := g.choose(g.m)
	if err != nil {
		return nil, err
	}
	if len(problems) > 0 {
		return nil, refusal(problems)
	}
	r := &Result{Mission: g.m.Slug, Target: g.m.Plan.Target, Strategy: g.j.Strategy, Ready: true}
	if g.j.Push {
		if _, err := g.remote(); err != nil {
			return nil, err
		}
	}
	if g.j.PR {
		return r, g.pullRequest(ctx, items, r)
	}
	if len(items) > 0 {
		if err := g.build(ctx, g.m.Tip, items); err != nil {
			return nil, err
		}
		if err := g.land(items); err != nil {
			return nil, err
		}
	}
	return r, g.finish(r)
}

// worthResuming reports whether the merge worktree should outlive a failure: it
// holds a person's work, or something for a person to look at.
// A landing that was cut short is finished by resuming it.
func (g *merger) worthResuming(err error) bool {
	holdsWork := g.j.Conflict != nil || len(g.j.Resolutions) > 0
	worthALook := slices.Contains([]fault.Code{fault.MergeTestsFailed, fault.SetupFailed, fault.TargetCheckoutDirty, fault.Busy}, fault.From(err).Code)
	return holdsWork || worthALook || g.j.Landing != "" || fault.Is(err, fault.Interrupted)
}

func abort(s *store.Store, req Request, j *journal) (*Result, error) {
	if j == nil {
		return &Result{}, clearHalfMade(s)
	}
	if req.Context != "" || req.Mission != "" {
		m, err := req.FindMission(s)
		if err != nil {
			return nil, err
		}
		if m.ID != j.MissionID && j.MissionID != "" {
			return nil, j.inProgress()
		}
	}
	if err := j.rescue(s); err != nil {
		return nil, err
	}
	if r, err := finishLanded(s, req, j); r != nil || err != nil {
		return r, err
	}
	j.forgetLandedResolutions()
	return &Result{Mission: j.Slug, Strategy: j.Strategy, Aborted: true}, j.discard(s)
}

// finishLanded ends a merge that was stopped after the target had moved, and so is
// past dropping. It pushes nothing. For any other merge it returns nil.
func finishLanded(s *store.Store, req Request, j *journal) (*Result, error) {
	if j.Landing == "" {
		return nil, nil
	}
	m, err := s.Read(store.Name{Slug: j.Slug, ID: j.MissionID})
	if err != nil {
		return nil, nil //nolint:nilerr // a merge of a mission that cannot be read must still be dropped
	}
	g := &merger{s: s, m: m, j: j, asker: situation.Named(req.Agent, "")}
	if landed, err := g.hasLanded(); err != nil || !landed {
		return nil, err
	}
	s.Note(fault.Warn(fault.FlagIgnored, "the merge had landed already, so --abort only finishes it"))
	j.Push = false
	r := &Result{Mission: m.Slug, Target: m.Plan.Target, Strategy: j.Strategy, Ready: true}
	return r, g.finish(r)
}
