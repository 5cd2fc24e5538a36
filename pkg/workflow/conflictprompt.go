package workflow

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/merging"
	"github.com/git-kitty/git-kitty/pkg/internal/playbook"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/trailer"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// explainConflict adds a prompt, and what follows the resolution, to the error for a merge that waits in a lane.
func explainConflict(m *store.Mission, wp *plan.WP, who actor.Actor, conflict error) error {
	e := fault.From(conflict)
	prompt, err := conflictPrompt(m, wp, who, e.Paths)
	if err != nil {
		return err
	}
	if e.Prompt, err = writePrompt(m.Store(), m, wp, "conflict", prompt); err != nil {
		return err
	}
	e.Message += "\nWhat the other side was for, and what to run afterwards, is in " + e.Prompt
	if m.Of(wp).State == status.Approved {
		e.Message += "\nThe resolution will need a review; git merge --abort there keeps the approval as it is"
	}
	return e
}

// conflictPrompt is made from what the worktree shows, so that it is the same whichever command meets the merge.
func conflictPrompt(m *store.Mission, wp *plan.WP, who actor.Actor, paths []string) ([]byte, error) {
	s := m.Store()
	var given status.Actor
	if who.Named {
		given = who.Name
	}
	brief, err := workBrief(s, m, wp, given)
	if err != nil {
		return nil, err
	}
	ws, err := workspace.Resolve(s, m, wp)
	if err != nil {
		return nil, err
	}
	conflict := &playbook.Conflict{Paths: paths}
	if conflict.Commands, err = merging.New(m).Commands(ws.Worktree, paths); err != nil {
		return nil, err
	}
	if conflict.Remarks, err = whoLacks(s.Repo, ws, paths); err != nil {
		return nil, err
	}
	if conflict.Others, err = otherSides(m, wp, ws, paths); err != nil {
		return nil, err
	}
	brief.WP.Conflict = conflict
	brief.WP.Finish = afterResolving(m.Of(wp), brief.WP.Identity)
	return playbook.Builtin(m.RulesRoot(), m.Plan.Type).Prompt("conflict", brief)
}

// whoLacks says, of each path that one side of the merge does not have, which side that is.
func whoLacks(repo *git.Repo, ws *workspace.Workspace, paths []string) (map[string]string, error) {
	const advice = " has deleted or moved it, so it has no markers; git add keeps it, and git rm drops it"
	sides := map[git.OID]string{ws.Tip: "this lane"}
	for _, head := range ws.Worktree.MergeHeads() {
		sides[head] = "the other side"
	}
	remarks := map[string]string{}
	for _, path := range paths {
		for commit, side := range sides {
			file, err := history.FileAt(repo, commit, path)
			if err != nil {
				return nil, err
			}
			switch {
			case file.ID != "":
			case remarks[path] == "":
				remarks[path] = side + advice
			default:
				remarks[path] = "both sides have moved it; git rm drops this name"
			}
		}
	}
	return remarks, nil
}

func afterResolving(st *status.Standing, identity string) []string {
	commands := []string{"git add -A && git commit --no-edit"}
	if st.State == status.Claimed {
		return append(commands, "git kitty implement "+identity)
	}
	commands = append(commands, "git kitty catch-up "+identity)
	if landing.IsHandedIn(st.State) {
		commands = append(commands, "git kitty move --to for_review "+identity)
	}
	return commands
}

// otherSides returns the work, other than wp's own, that changed the paths and is part of the merge.
func otherSides(m *store.Mission, wp *plan.WP, ws *workspace.Workspace, paths []string) ([]playbook.OtherSide, error) {
	const mostShown = 10
	heads := ws.Worktree.MergeHeads()
	if len(heads) == 0 || len(paths) == 0 {
		return nil, nil
	}
	repo, contested := m.Store().Repo, history.NewPaths(paths)
	commits, err := repo.Log(heads, ws.Tip)
	if err != nil {
		return nil, err
	}
	found := &sideFinder{m: m, seen: map[status.ID]bool{wp.ID: true}, explained: map[git.OID]bool{}}
	upstream := m.Plan.Upstream(wp)
	for _, other := range m.Plan.Order() {
		if upstream[other] {
			if err := found.addDependency(other, contested, append(heads, ws.Tip)); err != nil {
				return nil, err
			}
		}
	}
	for _, entry := range slices.Backward(commits) {
		if contested.ChangedBy(entry.Changes) && len(found.sides) < mostShown {
			if err := found.addCommit(entry.ID); err != nil {
				return nil, err
			}
		}
	}
	return found.sides, nil
}

type sideFinder struct {
	m     *store.Mission
	sides []playbook.OtherSide
	// seen is the work packages that need no more words, and explained the commits of those.
	seen      map[status.ID]bool
	explained map[git.OID]bool
}

// addDependency adds unlanded work that is on either side of the merge, if it changed a contested path.
func (f *sideFinder) addDependency(wp *plan.WP, contested history.Paths, tips []git.OID) error {
	repo, st := f.m.Store().Repo, f.m.Of(wp)
	base, commit := git.OID(st.Reviewed().Base), git.OID(st.Reviewed().Commit)
	if st.State == status.Done || !repo.Has(base) || !repo.Has(commit) {
		return nil
	}
	changes, err := repo.Diff(base, commit)
	if err != nil || !contested.ChangedBy(changes) {
		return err
	}
	isThere, err := history.AnyHas(repo, tips, commit)
	if err != nil || !isThere {
		return err
	}
	return f.addWork(f.m, wp)
}

// addCommit adds the work package that a commit landed or, if it names none, the commit.
func (f *sideFinder) addCommit(id git.OID) error {
	s := f.m.Store()
	commit, err := s.Repo.Commit(id)
	if err != nil || f.explained[id] {
		return err
	}
	if landedWP := trailer.Only(commit.Message, trailer.WPID); landedWP != "" {
		m, err := s.Find(commit.Trailer(workspace.MissionIDTrailer))
		if err == nil && m.Plan.ByID(status.ID(landedWP)) != nil { // else its message is all there is
			return f.addWork(m, m.Plan.ByID(status.ID(landedWP)))
		}
	}
	if len(commit.Parents) == 1 {
		f.sides = append(f.sides, playbook.OtherSide{Name: "Commit " + id.Short() + " by " + commit.Author.Name, Purpose: text.Safe(commit.Message)})
	}
	return nil
}

func (f *sideFinder) addWork(m *store.Mission, wp *plan.WP) error {
	if f.seen[wp.ID] {
		return nil
	}
	f.seen[wp.ID] = true
	file, err := m.Source(wp.File)
	if err != nil {
		return err
	}
	name := string(wp.Code)
	if m.ID != f.m.ID {
		name += " of " + m.Slug
	}
	f.sides = append(f.sides, playbook.OtherSide{Name: name + ": " + wp.Title, Purpose: plan.Body(file)})
	repo, reviewed := m.Store().Repo, m.Of(wp).Reviewed()
	if !repo.Has(git.OID(reviewed.Commit)) || !repo.Has(git.OID(reviewed.Base)) {
		return nil
	}
	own, err := repo.Commits(git.OID(reviewed.Commit), git.OID(reviewed.Base))
	for _, commit := range own {
		f.explained[commit.ID] = true
	}
	return err
}
