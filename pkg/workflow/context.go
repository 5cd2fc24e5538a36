package workflow

import (
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// Context is all that a token stands for.
type Context struct {
	binding.Token
	ProjectUUID string `json:"project_uuid"`
	// FeatureSlug and WPID repeat the mission's slug and the code, under the names that Spec Kitty used.
	FeatureSlug string      `json:"feature_slug"`
	WPID        status.Code `json:"wp_id"`
	Title       string      `json:"title"`
	Target      string      `json:"target_branch"`
	Repo        string      `json:"authoritative_repo"`
	// Ref is the branch that the work is committed on.
	Ref        string       `json:"authoritative_ref"`
	Surface    string       `json:"authoritative_surface"`
	Owned      []string     `json:"owned_files"`
	Shared     []string     `json:"shared_files"`
	Mode       plan.Mode    `json:"execution_mode"`
	ModeSource string       `json:"execution_mode_source" jsonschema:"frontmatter or inferred_legacy"`
	Lane       *plan.Lane   `json:"lane_id"`
	State      status.State `json:"lane"`
	Workspace  string       `json:"workspace_path"`
	File       string       `json:"wp_file"`
	Dir        string       `json:"mission_dir"`

	Dependencies   []status.Code `json:"dependencies"`
	DependencyMode string        `json:"dependency_mode" jsonschema:"chained or independent"`
	// Completion is what to run, in order, once the work is committed.
	Completion []string `json:"completion_commands"`
	fault.Notes
}

// Resolve returns the selected work package's context, with a token that works in this clone.
func Resolve(s *store.Store, sub Subject) (*Context, error) {
	m, wp, err := sub.FindWP(s)
	if err != nil {
		return nil, err
	}
	if err := CheckMode(m, wp); err != nil {
		return nil, err
	}
	token, err := binding.Issue(s, m, wp)
	if err != nil {
		return nil, err
	}
	ws, err := workspace.Resolve(s, m, wp)
	if err != nil {
		return nil, err
	}
	policy, err := s.Policy(m.Plan.Target)
	if err != nil {
		return nil, err
	}
	c := &Context{
		Token: token, ProjectUUID: policy.Project.UUID, FeatureSlug: m.Slug, WPID: wp.Code, Title: wp.Title, Target: m.Plan.Target,
		Repo: s.Root, Ref: ws.Branch, Surface: wp.Surface, Owned: wp.Patterns(m.Board), Mode: wp.Mode, ModeSource: modeSource(wp),
		Lane: laneOf(wp), State: m.Of(wp).State, Workspace: ws.Path, File: fileOf(m, wp), Dir: folderOf(m),
		Shared: wp.SharedPatterns(m.Board), Dependencies: wp.Dependencies, DependencyMode: "independent", Completion: completion(m, wp, spell.Identity(token.Token, sub.given())),
	}
	if len(wp.Dependencies) > 0 {
		c.DependencyMode = "chained"
	}
	return c, nil
}

// CheckMode fails for a work package that is known neither as code nor as planning work.
func CheckMode(m *store.Mission, wp *plan.WP) error {
	if wp.Mode != "" {
		return nil
	}
	e := fault.InFile(fault.ExecutionModeUnknown, filepath.Join(m.Folder.Path, wp.File), 0, "%s", plan.UnknownMode(wp))
	e.WP = string(wp.Code)
	return e.Try(m.Command("finalize", "--validate-only"))
}

// folderOf returns "" for a task, which has none.
func folderOf(m *store.Mission) string {
	if m.Plan.Task {
		return ""
	}
	return m.Dir()
}

func fileOf(m *store.Mission, wp *plan.WP) string {
	if m.Plan.Task {
		return ""
	}
	return filepath.Join(m.Dir(), wp.File)
}

func modeSource(wp *plan.WP) string {
	if wp.ModeInferred {
		return "inferred_legacy"
	}
	return "frontmatter"
}

func laneOf(wp *plan.WP) *plan.Lane {
	if wp.IsPlanning() {
		return nil
	}
	return &wp.Lane
}

// completion returns the commands that finish the work. Planning work is known by the commits that our command makes.
func completion(m *store.Mission, wp *plan.WP, identity string) []string {
	if wp.IsPlanning() {
		return append([]string{commitAs(m, wp, identity)}, handInCommands(m, wp, identity)...)
	}
	return handInCommands(m, wp, identity)
}

func commitAs(m *store.Mission, wp *plan.WP, identity string) string {
	return "git kitty commit -m " + text.Command(messages.For(m).Work(wp)) + " " + identity
}

func handInCommands(m *store.Mission, wp *plan.WP, identity string) []string {
	var commands []string
	if pending := pendingSubtasks(m, wp); len(pending) > 0 {
		commands = append(commands, "git kitty mark "+text.Command(pending...)+" --status done "+identity)
	}
	return append(commands, "git kitty move --to for_review "+identity)
}

func pendingSubtasks(m *store.Mission, wp *plan.WP) []string {
	return slices.DeleteFunc(slices.Clone(wp.Subtasks), func(id string) bool { return m.Of(wp).Subtasks[id] == status.Done })
}
