package playbook

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/yamldoc"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Brief is what a prompt's template can use.
type Brief struct {
	// Mission is the folder's name, Title the friendly name, and Dir the folder's path. A task has no Dir.
	Mission, Title, Dir, Target string
	// Step is the step's id, and Report the command that reports its success.
	Step, Report string
	// Request is what the user typed after an agent's slash command.
	Request string
	// Rules are the charter's.
	Rules []string
	// BusyFiles names the files that recent commits have changed most. It reads history, so only a prompt
	// that uses it pays. It is nil where there is no mission.
	BusyFiles func() []string
	// WP is set for implement and review.
	WP *Work
	// Answers are those to the work package's questions or, while run plans, to the mission's.
	Answers []Answer
	// Setback is why run has called the agent again.
	Setback string
}

// Answer is a question that was put to a person, and what they said.
type Answer struct{ Question, Answer, By string }

// Work is the part of a Brief that is about a work package.
type Work struct {
	Code, Title, Body, Workspace string
	Planning                     bool
	// Identity is the flags that name the work package and the agent.
	Identity      string
	Owned, Shared []string
	// Project is the folder that the patterns start in, if that is not the top of the workspace.
	Project string
	// Given is what it has handed to others, and Unscoped is set if it may change any file.
	Given        []string
	Unscoped     bool
	Subtasks     []string
	Requirements []plan.Requirement
	// Constraints is the spec's others that bind all work.
	Constraints []plan.Requirement
	// OccurrenceMap is the text of the map that a bulk edit is held to.
	OccurrenceMap string
	// DirIsOutside is set if the Brief's Dir is not in the Workspace, so that some agents' file tools refuse it.
	DirIsOutside bool
	Rejection    *status.Revision
	Author       string
	// Note is what the implementer said at hand-in.
	Note string
	// Diff is the change to review. On a later round it is only what is new, and Whole gives all of it.
	Diff, DiffCommand, Whole string
	Finish                   []string
	// Resolved is the paths that have conflicted since an approval. If there are any, Diff is only their resolution.
	Resolved []string
	// Cautions are the conflicts that lie ahead, and the dependencies that have changed.
	Cautions []string
	// Unlanded is the command that shows each piece of planning work that it builds on, and that the Workspace lacks.
	Unlanded []string
	// Conflict is set for the prompt about one.
	Conflict *Conflict
}

// Conflict is a merge that waits in a lane.
type Conflict struct {
	Paths []string
	// Remarks says, of a path that has no markers, which side lacks it.
	Remarks map[string]string
	// Commands gives the command that writes a path again, for those that have one.
	Commands map[string]string
	Others   []OtherSide
}

// OtherSide is a work package or a commit that has changed a path which conflicts.
type OtherSide struct{ Name, Purpose string }

// CharterFile is the charter, which people own. DoctrineDir holds what was synthesized beside it.
const (
	CharterFile = project.Dir + "/charter/charter.md"
	DoctrineDir = project.Dir + "/doctrine"
)

var (
	ruleSection = regexp.MustCompile(`(?i)testing|quality|directive|polic|rules|standards|performance|risk|lessons`)
	ruleItem    = regexp.MustCompile(`^(?:[-*+]|\d+\.)\s+(.+)`)
)

// Rules returns the charter's rules: the top-level list items of its sections
// on testing, quality, policy and the like, and then those of Spec Kitty's charter, and the directives. A long charter gives its first ones
// and a pointer, so that prompts stay short.
func Rules(root string) ([]string, error) {
	const most = 30
	file := filepath.Join(root, CharterFile)
	if files.Escapes(root, CharterFile) {
		return nil, nil
	}
	data, err := files.ReadOptional(file)
	var rules, all []string
	inSection, open := false, false
	for line := range strings.Lines(string(text.Normalize(data))) {
		m := ruleItem.FindStringSubmatch(line)
		switch {
		case strings.HasPrefix(line, "## "):
			inSection, open = ruleSection.MatchString(line), false
		case m != nil:
			if all, open = append(all, text.Line(m[1])), inSection; inSection {
				rules = append(rules, text.Line(m[1]))
			}
		case open && strings.HasPrefix(line, " ") && strings.TrimSpace(line) != "":
			rules[len(rules)-1] += " " + text.Line(line)
		default:
			open = false
		}
	}
	if rules == nil {
		rules = all
	}
	theirs, theirErr := specKittysRules(root)
	err = cmp.Or(err, theirErr)
	for _, rule := range slices.Concat(theirs, directives(root)) {
		if !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	if len(rules) > most {
		rules = append(slices.Clip(rules[:most]), "The rest of the rules are in "+file+".")
	}
	return rules, err
}

// directives returns the intent of each that was promoted. Those were validated then, so one that cannot be read is passed over.
func directives(root string) []string {
	var intents []string
	names, _ := fs.Glob(os.DirFS(root), DoctrineDir+"/directives/*.yaml") // the pattern is well formed
	for _, name := range names {
		var directive struct{ Intent string }
		if data, _ := files.Read(filepath.Join(root, name)); !files.Escapes(root, name) && yamldoc.Decode(name, data, &directive) == nil && directive.Intent != "" {
			intents = append(intents, text.Line(directive.Intent))
		}
	}
	return intents
}
