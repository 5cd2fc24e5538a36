package cli

import (
	"slices"
	"strings"
	"unicode"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/tasks"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type taskCmd struct {
	Title   string   `arg:"" optional:"" help:"What is to be done, in a line, and in quotes."`
	Body    string   `placeholder:"TEXT" help:"Its prompt, where - is stdin."`
	Owns    []string `placeholder:"PATTERN" sep:"none" help:"Hold it to these files, named from the repository's root. Without any, it may change all."`
	After   string   `placeholder:"NAME" help:"Build it on another task. With --mission, on that work package."`
	Later   bool     `help:"Only put it on the board."`
	From    string   `placeholder:"FILE" help:"Put each item of a Markdown list on the board, where - is stdin."`
	Target  string   `placeholder:"BRANCH" help:"Branch to land on. The default is the current one."`
	Mission string   `placeholder:"MISSION" help:"Add it to this mission's plan instead, as a work package."`
	Agent   string   `placeholder:"NAME" help:"Who is acting. The default is KITTY_AGENT, or else git's user.name."`
}

func (*taskCmd) Help() string {
	return `Works in any git repository, with no init. It makes no commit, and no file that git status shows. Other commands
take the task's name, or the start of it, wherever they take a work package.

  git kitty task "Fix the login redirect"
  git kitty land fix-the-login`
}

// rearrange lets a title begin with a dash. Only one that could be a mistyped flag needs a -- before it.
func (*taskCmd) rearrange(_ *session, args []string) []string {
	takesValue := valueFlags(new(taskCmd))
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		word := args[i]
		flag, _, _ := strings.Cut(word, "=")
		isSentence := strings.HasPrefix(word, "-") && strings.ContainsFunc(flag, unicode.IsSpace)
		hasOneDash := len(word) > 2 && word[0] == '-' && word[1] != '-'
		switch {
		case slices.Contains(takesValue, word):
			i++
		case isSentence, hasOneDash:
			return slices.Concat(args[:i], args[i+1:], []string{"--", word})
		}
	}
	return args
}

func (c *taskCmd) request() workflow.TaskRequest {
	return workflow.TaskRequest{Title: c.Title, Body: c.Body, Owns: c.Owns, After: c.After, Later: c.Later, Target: c.Target, Mission: c.Mission, Agent: c.Agent}
}

func (c *taskCmd) startOne(s *session, st *store.Store) (*workflow.Started, error) {
	req := c.request()
	if c.Body == "-" {
		body, err := s.readInput("-")
		if err != nil {
			return nil, err
		}
		req.Body = string(body)
	}
	return workflow.StartTask(s.ctx, st, req)
}

func (c *taskCmd) planList(s *session, st *store.Store) (*tasks.Backlog, error) {
	if c.Title != "" || c.Body != "" {
		return nil, fault.New(fault.Usage, "--from takes the titles and the bodies from its list, so give neither").Try("git kitty help task")
	}
	list, err := s.readInput(c.From)
	if err != nil {
		return nil, err
	}
	return tasks.FromList(s.ctx, st, c.From, list, c.request())
}

func (c *taskCmd) action() action {
	return either(func(*session) bool { return c.From == "" }, withOrWithoutProject(c.startOne, showTask), withOrWithoutProject(c.planList, showBacklog))
}

func showTask(out *screen.Screen, r *workflow.Started) {
	switch {
	case r.State == status.Planned:
		out.Line("%s is on the board.", screen.Bold.Of(workOf(r).Name()))
		out.Next(workOf(r).Command("implement"))
	case !r.Task:
		showStarted(out, r)
	default:
		out.Line("%s is in progress, with %s.", screen.Bold.Of(r.Mission), r.Agent)
		showFields(out, "workspace", r.Workspace, "owns", text.List(r.Owned), "prompt", r.Prompt)
		out.Line("Commit the work there. Then: %s", workOf(r).Command("land"))
		out.Next(text.Command("cd", r.Workspace))
	}
}

func showBacklog(out *screen.Screen, r *tasks.Backlog) {
	for _, task := range r.Tasks {
		out.Line("%s", screen.Bold.Of(workOf(task).Name()))
	}
	out.Line("Put %s on the board.", text.Count(len(r.Tasks), "task"))
	if len(r.Skipped) > 0 {
		out.Line("Left out %d that it has already.", len(r.Skipped))
	}
	if len(r.Ticked) > 0 {
		out.Line("Left out %d ticked or struck out, with all beneath.", len(r.Ticked))
	}
	if len(r.Tasks) > 0 {
		out.Next(workOf(r.Tasks[0]).Command("implement"))
	}
}

func workOf(r *workflow.Started) spell.Work {
	return spell.Work{Mission: r.Mission, Code: r.WP, IsTask: r.Task}
}
