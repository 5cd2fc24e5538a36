package runner

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/ident"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/preset"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/rounds"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/transcript"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/usage"
	"github.com/git-kitty/git-kitty/pkg/internal/runs"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// agent is who has a role.
type agent struct {
	actor.Actor
	preset.Preset
	// presetName is "" for a plain command line.
	presetName string
}

// crew is the agents of a run, and what they may spend.
type crew struct {
	implementer, reviewer agent
	budget                usage.Budget
}

func badUsage(format string, args ...any) error {
	return fault.New(fault.Usage, format, args...).Try("git kitty help run")
}

func (req Request) check() error {
	namesMission := req.Mission != "" || req.Context != ""
	switch {
	case req.All && namesMission:
		return badUsage("--all takes every mission, so it cannot be given one too")
	case req.Idea != "" && (req.All || namesMission):
		return badUsage("--idea starts a mission of its own, so it takes neither --mission nor --all")
	case req.Reviewer != "" && req.ReviewWith != "":
		return badUsage("--reviewer and --review-with both name the reviewer; give one of them")
	case req.Land && req.Merge:
		return badUsage("--land lands work as it is approved, and --merge only a whole mission; give one of them")
	case req.Limit < 0:
		return badUsage("the time limit cannot be less than nothing")
	}
	return nil
}

// newRunner makes every refusal before it writes anything. It also returns the mission that is named or started, if one is.
func newRunner(s *store.Store, req Request) (*runner, *store.Mission, error) {
	if err := req.check(); err != nil {
		return nil, nil, err
	}
	first, err := req.namedMission(s)
	if err != nil {
		return nil, nil, err
	}
	target := ""
	if first != nil {
		target = first.Plan.Target
	}
	policy, err := s.Policy(target)
	if err != nil {
		return nil, nil, err
	}

	r := &runner{
		Request:    req,
		root:       s.Root,
		s:          s,
		registry:   runs.Registry{CommonDir: s.Repo.CommonDir},
		result:     &Result{},
		ended:      make(chan func()),
		passedOver: map[string]bool{},
		turns:      new(atomic.Int64),
		backoffs:   map[string]*rounds.Backoff{},
	}
	for _, step := range []func(project.Config) error{r.setLimits, r.chooseAgents, r.setBudget} {
		if err := step(policy); err != nil {
			return nil, nil, err
		}
	}
	if err := r.nameAgents(); err != nil {
		return nil, nil, err
	}
	r.notifier = &notifier{s: s, line: policy.Extra.Run.NotifyCommand, told: map[Waiting]bool{}}
	if req.Idea != "" {
		first, err = startFromIdea(s, req)
	}
	return r, first, err
}

func (req Request) namedMission(s *store.Store) (*store.Mission, error) {
	if req.All || req.Idea != "" {
		return nil, nil
	}
	m, err := req.FindMission(s)
	if err != nil {
		return nil, err
	}
	return m, canRun(m)
}

// canRun fails unless a mission has a plan to work from, or an idea to plan from.
func canRun(m *store.Mission) error {
	if !hasPlanOrIdea(m) {
		return m.Workable()
	}
	return m.NeedTarget()
}

func hasPlanOrIdea(m *store.Mission) bool { return m.Workable() == nil || ideaOf(m) != "" }

func (r *runner) setLimits(config project.Config) error {
	r.Jobs = cmp.Or(r.Jobs, config.Run.Jobs)
	r.Rounds = cmp.Or(r.Rounds, config.Run.Rounds)
	r.Limit = cmp.Or(r.Limit, config.Run.Minutes.Duration())
	if r.Jobs < 1 || r.Rounds < 1 {
		return badUsage("run needs at least one job and one round")
	}
	return nil
}

// choice is a command line or a preset's name.
type choice struct{ line, preset string }

// chooseAgents lets any flag win over the config, and a role's own choice over one for both.
func (r *runner) chooseAgents(config project.Config) (err error) {
	extra := config.Extra.Run
	implementer := cmp.Or(choice{line: r.Implementer}, choice{preset: r.With}, choice{line: config.Run.Implementer}, choice{preset: extra.With})
	reviewer := cmp.Or(
		choice{line: r.Reviewer}, choice{preset: r.ReviewWith}, choice{preset: r.With},
		choice{line: config.Run.Reviewer}, choice{preset: extra.ReviewWith}, choice{preset: extra.With},
	)
	if implementer == (choice{}) || reviewer == (choice{}) {
		return badUsage("run needs --with and one of %s, or --implementer and --reviewer, or those keys under run in %s", text.List(extra.Presets.Names()), project.ConfigFile)
	}
	if r.implementer, err = implementer.agent(extra.Presets); err != nil {
		return err
	}
	r.reviewer, err = reviewer.agent(extra.Presets)
	return err
}

func (c choice) agent(presets preset.Table) (agent, error) {
	if c.line != "" {
		return agent{Preset: preset.Plain(c.line)}, nil
	}
	name := strings.TrimSpace(c.preset)
	found, err := presets.Find(name)
	if err != nil {
		return agent{}, badUsage("%v; presets are under run.presets in %s", err, project.ConfigFile)
	}
	return agent{Preset: found, presetName: name}, nil
}

func (r *runner) setBudget(project.Config) (err error) {
	if r.Budget == "" {
		return nil
	}
	if r.budget, err = usage.ParseBudget(r.Budget); err != nil {
		return badUsage("--budget %s cannot be read: %v", text.Command(r.Budget), err)
	}
	measure, isReported := "tokens", transcript.Format.HasTokens
	if r.budget.Cost > 0 {
		measure, isReported = "cost", transcript.Format.HasCost
	}
	seesImplementer, seesReviewer := isReported(r.implementer.Output), isReported(r.reviewer.Output)
	switch {
	case !seesImplementer && !seesReviewer:
		return badUsage("--budget would never be reached, since these agents report no %s; claude and opencode report cost, and all five presets tokens", measure)
	case !seesImplementer:
		r.s.Note(fault.Warn(fault.BudgetUnseen, "the implementer reports no %s, so the budget counts only the reviewer's", measure))
	case !seesReviewer:
		r.s.Note(fault.Warn(fault.BudgetUnseen, "the reviewer reports no %s, so the budget counts only the implementer's", measure))
	}
	return nil
}

// nameAgents gives names that differ between clones, so that a run never takes another's claim for its own.
func (r *runner) nameAgents() error {
	const randomFrom = 20 // an id ends in random letters
	common := r.s.Repo.CommonDir
	id := ident.New(r.s.Now())
	clone, err := files.ReadOptional(filepath.Join(common, places.CloneID))
	if clone == nil && err == nil {
		clone = []byte(strings.ToLower(id[randomFrom:]))
		err = files.Write(common, places.CloneID, clone)
	}
	base := cmp.Or(r.Agent, "run-"+string(clone))
	r.entry = runs.Run{
		ID:          id,
		Process:     os.Getpid(),
		Implementer: status.Actor(base + "-implementer"),
		Reviewer:    status.Actor(base + "-reviewer"),
		Lands:       r.Land,
	}
	r.implementer.Actor = r.entry.As(actor.Implementer)
	r.reviewer.Actor = r.entry.As(actor.Reviewer)
	return err
}

// introduceCrew says what each preset lets its agent do.
func (r *runner) introduceCrew() {
	var said []string
	for _, a := range []agent{r.implementer, r.reviewer} {
		if a.Allows != "" && r.s.Progress != nil && !slices.Contains(said, a.presetName) {
			r.s.Progress(a.presetName + " may " + a.Allows + ".")
			said = append(said, a.presetName)
		}
	}
}
