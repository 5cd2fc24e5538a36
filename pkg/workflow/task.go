package workflow

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/subtree"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/yamldoc"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// TaskRequest asks for a piece of work that needs no planning.
type TaskRequest struct {
	Title   string   `json:"title"`
	Body    string   `json:"body,omitempty" jsonschema:"its prompt"`
	Owns    []string `json:"owns,omitempty" jsonschema:"the only files that it may change; without any, it may change all"`
	After   string   `json:"after,omitempty" jsonschema:"the task to build it on; with mission, a work package's code"`
	Later   bool     `json:"later,omitempty" jsonschema:"only put it on the board"`
	Target  string   `json:"target_branch,omitempty" jsonschema:"the branch to land on; the current one if empty"`
	Mission string   `json:"mission,omitempty" jsonschema:"add it to this mission's plan instead"`
	Agent   string   `json:"agent,omitempty" jsonschema:"who is acting; if empty, KITTY_AGENT or else git's user.name"`
}

// StartTask plans one work package and, unless it is for later, implements it.
// Its store need not have passed more than project.GateForTask.
func StartTask(ctx context.Context, s *store.Store, req TaskRequest) (*Started, error) {
	if err := req.check(s.Prefix); err != nil {
		return nil, err
	}
	who, err := situation.Actor(s, req.Agent, "")
	if err != nil {
		return nil, err
	}
	attempt, err := beginAttempt(s, req, who.Name)
	if err != nil {
		return nil, err
	}
	defer attempt.release()

	planIt := planTask
	if req.Mission != "" {
		planIt = addToMission
	}
	m, wp, err := planIt(s, req, attempt)
	if err != nil {
		return nil, err
	}
	started, err := req.start(ctx, m, wp)
	if err != nil {
		return nil, err
	}
	return started, attempt.finish()
}

func (req *TaskRequest) check(prefix subtree.Prefix) error {
	req.Title = strings.Join(strings.Fields(strings.ToValidUTF8(req.Title, "\uFFFD")), " ")
	req.Body = strings.TrimSpace(string(text.Normalize([]byte(req.Body))))
	switch {
	case req.Title == "":
		return fault.New(fault.Usage, "a task needs a title").Try("git kitty help task")
	case req.Mission != "" && req.Target != "":
		return fault.New(fault.Usage, "a mission has a target of its own, so --mission takes no --target").Try("git kitty help task")
	}
	code := &plan.WP{Code: "the task", Mode: plan.CodeChange}
	for _, pattern := range req.Owns {
		if problem := plan.CheckPatternIn(prefix, code, pattern); problem != nil {
			problem.WP = ""
			return problem.Try("git kitty help task")
		}
	}
	return files.CheckSize("the task's body", int64(len(req.Body)))
}

// start leaves the work on the board if it is for later, or if what it builds on is not there yet.
func (req TaskRequest) start(ctx context.Context, m *store.Mission, wp *plan.WP) (*Started, error) {
	if req.Later {
		return describePlanned(m, wp)
	}
	s := m.Store()
	subject := Subject{Selector: binding.Selector{Mission: m.ID, WP: string(wp.Code)}, Agent: req.Agent}
	started, err := Implement(ctx, s, ImplementRequest{Subject: subject})
	if err == nil {
		return started, nil
	}
	problem := fault.From(err)
	if problem.Code == fault.DependencyNotReady || problem.Code == fault.LaneBusy {
		s.Note(fault.Warn(problem.Code, "%s; it waits on the board", problem.Message))
		return describePlanned(m, wp)
	}
	problem.Mission = m.Slug
	problem.Message += "\nIt is on the board. To go on with it, run this again, or: " + spell.On(m, wp, "implement")
	return nil, problem
}

// describePlanned is describeStart for work that has no holder and no workspace yet.
func describePlanned(m *store.Mission, wp *plan.WP) (*Started, error) {
	token, err := binding.Issue(m.Store(), m, wp)
	return &Started{
		About:  About{Mission: m.Slug, WP: wp.Code},
		Title:  wp.Title,
		Token:  token.Token,
		State:  m.Of(wp).State,
		Lane:   laneOf(wp),
		Mode:   wp.Mode,
		Task:   m.Plan.Task,
		Owned:  wp.Patterns(m.Board),
		Shared: wp.SharedPatterns(m.Board),
	}, err
}

// file returns the work package's file, as a planner would have written it.
func (req TaskRequest) file(code status.Code, dependencies []status.Code) (name string, content []byte) {
	keys := struct {
		Code         status.Code   `yaml:"work_package_id"`
		Title        string        `yaml:"title"`
		Dependencies []status.Code `yaml:"dependencies,flow"`
		Mode         plan.Mode     `yaml:"execution_mode"`
		Owned        []string      `yaml:"owned_files,omitempty"`
		Scope        string        `yaml:"scope,omitempty"`
	}{Code: code, Title: req.Title, Dependencies: dependencies, Mode: plan.CodeChange, Owned: req.Owns}
	if len(req.Owns) == 0 {
		keys.Scope = "codebase-wide"
	}
	name = path.Join(plan.TasksDir, string(code)+"-"+shortName(req.Title)+".md")
	return name, fmt.Appendf(nil, "---\n%s---\n%s\n", yamldoc.Encode(keys), req.Body)
}

// shortName returns the first words of a title, fit for a folder and a branch.
func shortName(title string) string {
	const mostColumns = 32
	whole := text.Kebab(title)
	var name []rune
	for _, r := range whole {
		if len(name) == mostColumns || screen.Width(string(name)+string(r)) > mostColumns {
			break
		}
		name = append(name, r)
	}
	start := string(name)
	endsInsideWord := len(start) < len(whole) && whole[len(start)] != '-'
	if lastGap := strings.LastIndex(start, "-"); endsInsideWord && lastGap > 0 {
		start = start[:lastGap]
	}
	return cmp.Or(start, "task")
}
