package cli

import (
	"os"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// agentCmd is Spec Kitty's spelling of the commands. Each wraps one of ours,
// accepts the flags that its prompts pass, and adds the keys that they read.
type agentCmd struct {
	Context struct {
		Resolve agentResolveCmd `cmd:"" help:"Resolve a mission, or one of its work packages."`
	} `cmd:"" help:"Say what a command is about."`
	Mission agentMissionCmd `cmd:"" aliases:"feature" help:"Plan a mission."`
	Tasks   agentTasksCmd   `cmd:"" help:"Record progress."`
	Action  struct {
		Implement agentImplementCmd `cmd:"" help:"Claim a work package, or the next that is ready, and print its prompt."`
		Review    agentReviewCmd    `cmd:"" help:"Take a work package, or the next that waits, into review, and print its prompt."`
	} `cmd:"" aliases:"workflow" help:"Start on a work package. Also spelled workflow."`
	Status struct {
		Emit agentEmitCmd `cmd:"" help:"Move a work package to another lane."`
	} `cmd:"" help:"Record a verdict."`
	Profile struct {
		List agentProfilesCmd `cmd:"" help:"List the agent profiles, of which there are none here."`
	} `cmd:"" help:"Look for an agent's persona."`
	Decision   decisionCmd   `cmd:"" printsjson:"" help:"Keep decisions on record. These always print JSON."`
	Retrospect retrospectCmd `cmd:"" help:"Draw lessons from a mission's log."`
}

// adapted is a command of ours whose result is wrapped in one with Spec Kitty's keys.
func adapted[R, W any](run func(*session, *store.Store) (*R, error), show func(*screen.Screen, *R), wrap func(*store.Store, *R) *W) action {
	var ours *R
	return inProject(func(s *session, st *store.Store) (*W, error) {
		var err error
		ours, err = run(s, st)
		if err != nil {
			return nil, err
		}
		return wrap(st, ours), nil
	}, func(out *screen.Screen, _ *W) { show(out, ours) }).stamped()
}

type agentProfilesCmd struct{}

type agentProfiles struct {
	Profiles []string `json:"profiles"`
	fault.Notes
}

func (*agentProfilesCmd) action() action {
	return anywhere(func(*session) (*agentProfiles, error) { return &agentProfiles{}, nil },
		func(out *screen.Screen, _ *agentProfiles) {
			out.Line("There are no agent profiles here, so go on without one. The charter has the rules for every agent.")
		}).stamped()
}

type modelFlags struct {
	Model        string `hidden:"" ignored:""`
	Profile      string `hidden:"" ignored:""`
	InvocationID string `name:"invocation-id" hidden:"" ignored:""`
}

type autoCommitFlag struct {
	AutoCommit bool `hidden:"" ignored:"" negatable:""`
}

// firstToTake returns the work package of the first action of a kind on an agent's agenda, or "".
func firstToTake(m *store.Mission, agent string, kind agenda.Kind) (string, error) {
	now, err := situation.Of(m)
	if err != nil {
		return "", err
	}
	for _, action := range now.Agenda(situation.Named(agent, "")) {
		if action.Kind == kind && action.Holder == "" {
			return string(action.WP.Code), nil
		}
	}
	return "", nil
}

type agentResolveCmd struct {
	contextResolveCmd
	Action string `help:"What is about to be done. For implement and review, the work package may be left out."`
}

type agentResolved struct {
	branchKeys
	Action     string           `json:"action"`
	Mission    string           `json:"mission_slug"`
	FeatureDir string           `json:"feature_dir"`
	Target     string           `json:"target_branch"`
	Commands   planningCommands `json:"commands"`
	fault.Notes
}

type planningCommands struct {
	CheckPrerequisites string `json:"check_prerequisites"`
	FinalizeTasks      string `json:"finalize_tasks"`
}

func planningCommandsOf(slug string) planningCommands {
	mission := text.Command("--mission=" + slug)
	return planningCommands{
		CheckPrerequisites: "git kitty agent mission check-prerequisites --json --include-tasks " + mission,
		FinalizeTasks:      "git kitty agent mission finalize-tasks --json " + mission,
	}
}

type agentContext struct {
	workflow.Context
	Action     string            `json:"action"`
	FeatureDir string            `json:"feature_dir"`
	Branch     string            `json:"branch_name"`
	Commands   map[string]string `json:"commands"`
}

func (c *agentResolveCmd) action() action {
	aboutWork := c.WP != "" || c.Context != "" || c.Mission == "" || c.Action == "implement" || c.Action == "review"
	ofMission := inProject(func(_ *session, st *store.Store) (*agentResolved, error) {
		m, err := c.selector().FindMission(st)
		if err != nil {
			return nil, err
		}
		return &agentResolved{
			branchKeys: branches(st, m.Plan.Target),
			Action:     c.Action, Mission: m.Slug, FeatureDir: m.Dir(), Target: m.Plan.Target,
			Commands: planningCommandsOf(m.Slug),
		}, nil
	}, func(out *screen.Screen, r *agentResolved) {
		showFields(out, "mission", r.Mission, "folder", r.FeatureDir, "target", r.Target)
	})
	ofWork := adapted(func(s *session, st *store.Store) (*workflow.Context, error) {
		if m, wp, err := c.subject().Find(st); err == nil && wp == nil { // any error is about to be met again
			kind := agenda.Start
			if c.Action == "review" {
				kind = agenda.Review
			}
			if c.WP, err = firstToTake(m, c.Agent, kind); err != nil {
				return nil, err
			}
		}
		return c.run(s, st)
	}, showContext, func(_ *store.Store, r *workflow.Context) *agentContext {
		verb := "implement"
		if c.Action == "review" {
			verb = "review"
		}
		commands := map[string]string{
			"workflow":            "git kitty agent action " + verb + " --context " + r.Token.Token,
			"check_prerequisites": planningCommandsOf(r.MissionSlug).CheckPrerequisites,
		}
		return &agentContext{Context: *r, Action: c.Action, FeatureDir: r.Dir, Branch: r.Ref, Commands: commands}
	})
	return either(func(*session) bool { return aboutWork }, ofWork, ofMission).stamped()
}

type agentImplementCmd struct {
	implementCmd
	modelFlags
	AllowSparseCheckout bool `hidden:"" ignored:""`
}

func (c *agentImplementCmd) action() action {
	return inProject(func(s *session, st *store.Store) (*workflow.Started, error) {
		_, wp, err := c.subject().Find(st)
		if err != nil {
			return nil, err
		}
		c.Next = c.Next || wp == nil
		return c.run(s, st)
	}, func(out *screen.Screen, r *workflow.Started) { showPrompt(out, r.Prompt) }).stamped()
}

type agentReviewCmd struct {
	reviewCmd
	modelFlags
}

func (c *agentReviewCmd) action() action {
	return inProject(func(s *session, st *store.Store) (*workflow.Reviewed, error) {
		m, wp, err := c.subject().Find(st)
		if err != nil {
			return nil, err
		}
		if wp == nil && !c.Approve && !c.Reject {
			if c.WP, err = firstToTake(m, c.Agent, agenda.Review); err != nil {
				return nil, err
			}
			if c.WP == "" {
				return nil, fault.New(fault.NoReadyWP, "no work package of %s waits for review", m.Slug).Try(m.Command("status"))
			}
		}
		return c.run(s, st)
	}, func(out *screen.Screen, r *workflow.Reviewed) {
		if r.Prompt == "" {
			c.show(out, r)
		} else {
			showPrompt(out, r.Prompt)
		}
	}).stamped()
}

func showPrompt(out *screen.Screen, file string) {
	prompt, _ := os.ReadFile(file) // it was written just now, and is named in any case
	out.Text(string(prompt))
	out.Line("\nThese instructions are also in %s", file)
}
