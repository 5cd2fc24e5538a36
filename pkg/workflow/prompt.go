package workflow

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/documents"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/internal/playbook"
	"github.com/git-kitty/git-kitty/pkg/internal/speckitty"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// Brief returns what any prompt about a mission can use.
func Brief(m *store.Mission) (*playbook.Brief, error) {
	rules, err := playbook.Rules(m.RulesRoot())
	if err != nil {
		return nil, err
	}
	dir, err := documents.Readable(m)
	brief := &playbook.Brief{Mission: m.Slug, Title: m.Plan.Name, Dir: dir, Target: m.Plan.Target, Rules: rules}
	brief.BusyFiles = func() []string { return busyFiles(m) }
	return brief, err
}

func workBrief(s *store.Store, m *store.Mission, wp *plan.WP, agent status.Actor) (*playbook.Brief, error) {
	brief, err := Brief(m)
	ws, wsErr := workspace.Resolve(s, m, wp)
	policy, policyErr := s.Policy(m.Plan.Target)
	file, fileErr := m.Source(wp.File)
	spec, specErr := m.Folder.Read(plan.SpecFile)
	if err := cmp.Or(err, wsErr, policyErr, fileErr, specErr); err != nil {
		return nil, err
	}
	st := m.Of(wp)
	brief.WP = &playbook.Work{
		Code: string(wp.Code), Title: wp.Title, Body: plan.Body(file), Workspace: ws.Path, Planning: wp.IsPlanning(),
		Identity: spell.Identity(binding.For(m, wp).Token, agent), Owned: wp.Patterns(m.Board), Subtasks: wp.Subtasks, Author: string(st.Agent),
	}
	brief.WP.Unscoped = wp.Unscoped
	brief.WP.Given = wp.GivenPatterns(m.Board)
	if !wp.IsPlanning() {
		brief.WP.Shared = slices.Concat(wp.SharedPatterns(m.Board), policy.Ownership.Shared)
	}
	brief.WP.Project = string(s.Prefix)
	brief.WP.Owned = s.Prefix.AllTyped(brief.WP.Owned)
	brief.WP.Shared = s.Prefix.AllTyped(brief.WP.Shared)
	brief.WP.Given = s.Prefix.AllTyped(brief.WP.Given)
	brief.WP.Requirements = wp.Demands(spec)
	brief.WP.Constraints = constraintsOn(m.Plan, wp, spec)
	brief.Dir = documents.Nearest(m, brief.Dir, ws.Path)
	brief.WP.DirIsOutside = !strings.HasPrefix(brief.Dir, ws.Path+"/")
	if isHeldToMap(m, wp) {
		_, data, err := readOccurrenceMap(m)
		if err != nil {
			return nil, err
		}
		brief.WP.OccurrenceMap = string(text.Normalize(data))
	}
	if brief.Answers, err = answersTo(m, wp); err != nil {
		return nil, err
	}
	if st.Rejection != nil {
		brief.WP.Rejection = new(*st.Rejection)
		if brief.WP.Rejection.Note, err = rejectionOf(m, wp); err != nil {
			return nil, err
		}
		// Spec Kitty kept the feedback in a file, and a pointer to it in the log.
		if pointer, ok := strings.CutPrefix(st.Rejection.Note, "review-cycle://"); ok {
			_, name, _ := strings.Cut(pointer, "/")
			if feedback, _ := m.Folder.Read(path.Join(plan.TasksDir, name)); feedback != nil { // else the pointer is all there is
				brief.WP.Rejection.Note = plan.Body(feedback)
			}
		}
		brief.WP.Rejection.Note += laterFeedback(m, wp)
	}
	return brief, nil
}

// constraintsOn returns what binds a work package that does not name it: each of the
// spec's constraints, and each non-functional requirement that no work package names.
func constraintsOn(p *plan.Plan, wp *plan.WP, spec []byte) []plan.Requirement {
	var found []plan.Requirement
	for _, r := range plan.Requirements(spec) {
		isConstraint := strings.HasPrefix(r.ID, "C-")
		isNobodys := !r.Functional() && len(p.Covering(r.ID)) == 0
		if (isConstraint || isNobodys) && !slices.Contains(wp.Requirements, r.ID) {
			found = append(found, r)
		}
	}
	return found
}

// laterFeedback returns what has been said on the work's pull request since it was sent back.
func laterFeedback(m *store.Mission, wp *plan.WP) string {
	r := requests.Of(m).For(wp)
	if r == nil {
		return ""
	}
	later := ""
	for _, said := range r.Feedback {
		if said.At > m.Of(wp).Rejection.At {
			later += "\n\n" + said.Text
		}
	}
	return later
}

// unlandedDocuments returns a command that shows each piece of planning work which code depends on, and which is only on the mission's own branch.
func unlandedDocuments(m *store.Mission, wp *plan.WP) ([]string, error) {
	if wp.IsPlanning() || !m.HasOwnBranch() {
		return nil, nil
	}
	var commands []string
	upstream := m.Plan.Upstream(wp)
	for _, other := range m.Plan.Order() {
		st := m.Of(other)
		isUnlanded := upstream[other] && other.IsPlanning() && st.State == status.Approved
		if !isUnlanded || !m.Store().Repo.Has(git.OID(st.Approval.Commit)) {
			continue
		}
		change, err := workspace.Recorded(m.Store(), other, st.Approval)
		if err != nil {
			return nil, err
		}
		for _, file := range change.Files {
			if file.New.IsFile() {
				commands = append(commands, text.Command("git", "show", change.Tip.Short()+":"+file.Path))
			}
		}
	}
	return commands, nil
}

// ImplementPrompt returns the instructions for whoever works on a work package.
func ImplementPrompt(s *store.Store, m *store.Mission, wp *plan.WP, agent status.Actor) ([]byte, error) {
	brief, err := workBrief(s, m, wp, agent)
	if err != nil {
		return nil, err
	}
	w := brief.WP
	if w.Unlanded, err = unlandedDocuments(m, wp); err != nil {
		return nil, err
	}
	commit, err := howToCommit(m, wp, w.Identity)
	if err != nil {
		return nil, err
	}
	w.Finish = append([]string{commit}, handInCommands(m, wp, w.Identity)...)
	return playbook.Builtin(m.RulesRoot(), m.Plan.Type).Prompt("implement", brief)
}

// howToCommit returns plain git's commands, unless they would take in files that are not the work's.
func howToCommit(m *store.Mission, wp *plan.WP, identity string) (string, error) {
	ws, err := workspace.Resolve(m.Store(), m, wp)
	if err != nil {
		return "", err
	}
	writer := messages.For(m)
	message := "-m " + text.Command(writer.Work(wp))
	hasOthersFiles := wp.IsPlanning() || (ws.Worktree != nil && len(ws.Worktree.Excused()) > 0)
	switch {
	case hasOthersFiles:
		return commitAs(m, wp, identity), nil
	case writer.SignsOff():
		return "git add -A && git commit --signoff " + message, nil
	}
	return "git add -A && git commit " + message, nil
}

func writePrompt(s *store.Store, m *store.Mission, wp *plan.WP, action string, prompt []byte) (string, error) {
	return s.WriteDerived(m.Slug, "prompts/"+string(wp.Code)+"-"+action+".md", prompt)
}

// rejectionOf returns all that a work package's standing rejection says.
func rejectionOf(m *store.Mission, wp *plan.WP) (string, error) {
	rejection := m.Of(wp).Rejection
	events, err := m.Events()
	if err != nil {
		return "", err
	}
	for _, e := range events {
		if e.At != rejection.At {
			continue
		}
		if e.WP == wp.ID && len(e.Comments) > 0 {
			return e.Said(), nil
		}
		file := speckitty.ReviewFile(e.ReviewRef)
		if e.Code == wp.Code && file != "" {
			notes, err := reviewNotes(m, file)
			return rejection.Note + "\n\n" + notes, err
		}
	}
	return rejection.Note, nil
}

// reviewNotes returns what a reviewer has written under Spec Kitty, in the mission's folder or on its coordination branch.
func reviewNotes(m *store.Mission, name string) (string, error) {
	repo, file := m.Store().Repo, path.Join(m.Plan.Dir(), name)
	notes, err := m.Folder.Read(name)
	if err != nil {
		return "", err
	}
	if notes == nil {
		tip, err := speckitty.CoordinationTip(repo, m.Plan)
		if err != nil {
			return "", err
		}
		if notes, err = repo.ReadFile(tip, file); err != nil {
			return "", err
		}
	}
	return cmp.Or(plan.Body(notes), "The reviewer's notes are in "+file+", which this clone does not have."), nil
}
