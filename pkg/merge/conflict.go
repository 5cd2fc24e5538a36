package merge

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/merging"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Conflicted is the type of the record whose payload is the Resolution of a Conflict that stopped a merge.
const Conflicted = "MergeConflicted"

// stop is a conflict that waits for a person.
type stop struct {
	order
	Code  status.Code `json:"code"`
	Paths []string    `json:"paths"`
	// Marked is those of the paths in which git left conflict markers.
	Marked []string `json:"marked,omitempty"`
	// Proposal is the tree that git made of all other paths.
	Proposal git.OID `json:"proposal,omitempty"`
	// Automatic is those among them that a rule merged.
	Automatic []record.RuledFile `json:"automatic,omitempty"`
}

func (c *stop) isOf(it *item) bool { return it.change != nil && it.change.Tip == c.Approved }

// merge merges an item's change into the head. If that takes a person, it fails, and
// a plain merge leaves the conflict in its worktree and its journal.
func (g *merger) merge(ctx context.Context, it *item, base, theirs git.OID) (*merging.Result, error) {
	tree, disjoint, err := g.s.Repo.MergeDisjoint(base, g.head, theirs)
	if err != nil || disjoint {
		return &merging.Result{Draft: git.Draft{Tree: tree}, Disjoint: true}, err
	}
	if err := g.checkOut(g.head); err != nil { // its attributes and its merge drivers apply
		return nil, err
	}
	w, rules := g.j.worktree, merging.New(g.m)
	sides := git.Sides{Base: base, Ours: g.head, Theirs: theirs, OurName: g.m.Plan.Target, TheirName: string(it.wp.Code), In: w}
	merged, err := rules.Merge(sides)
	if err != nil || len(merged.Conflicts) == 0 {
		return merged, err
	}
	if reused, err := reuseResolution(rules, merged, it); reused || err != nil {
		return merged, err
	}
	commands, err := rules.CommandsForAll(w, merged)
	if err != nil {
		return nil, err
	}
	stops := g.j.kind == plainSite
	if commands == nil && !stops {
		return nil, g.conflictOf(it, merged.Paths())
	}
	message := messages.For(g.m).Merge(g.nameOf(it), g.m.Plan.Target, it.wp)
	if err := rules.Lay(ctx, w, merged, it.change.Tip, message); err != nil {
		return nil, err
	}
	if len(merged.Conflicts) == 0 { // commands have written the files again
		return merged, g.checkOut(g.head)
	}
	if !stops {
		return nil, g.conflictOf(it, merged.Paths())
	}
	return nil, g.stopAt(it, merged)
}

// reuseResolution settles a conflict between two work packages as a later one that is built
// on both has settled it. That had its review, and lands with them or not at all.
func reuseResolution(rules *merging.Merger, merged *merging.Result, it *item) (bool, error) {
	for _, later := range it.landsWith {
		isBuiltOnIt := later.change != nil && len(later.change.Contested) > 0 && it.by.m.Plan.Upstream(later.wp)[it.wp]
		if !isBuiltOnIt {
			continue
		}
		if reused, err := rules.Reuse(merged, later.change.Base, later.change.Tip); reused || err != nil {
			it.resolvedIn = later.change.Tip
			return reused, err
		}
	}
	return false, nil
}

func (g *merger) conflictOf(it *item, paths []string) error {
	return fault.New(fault.MergeConflict, "%s conflicts with %s in %s", it.wp.Code, g.m.Plan.Target, text.List(paths)).
		With(fault.Details{WP: string(it.wp.Code), Paths: paths}).Try(spell.CatchUp(g.m, it.wp))
}

func (g *merger) stopAt(it *item, merged *merging.Result) error {
	paths := merged.Paths()
	c := &stop{
		order:     order{WP: it.wp.ID, Approved: it.change.Tip, Onto: g.head, Strategy: g.Strategy},
		Code:      it.wp.Code,
		Paths:     paths,
		Automatic: merged.Automatic,
	}
	c.Marked = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return merging.CountMarkers(g.onDisk(path)) == 0 })
	var err error
	if c.Proposal, err = g.staged(paths); err != nil {
		return err
	}
	if g.j.Left, err = g.j.worktree.Snapshot(); err != nil {
		return err
	}
	g.j.Conflict = c
	if err := g.j.save(); err != nil {
		return err
	}
	if g.Strategy == reverting {
		return g.conflict(paths, "cannot simply be taken out: that conflicts with later changes")
	}
	return g.conflict(paths, "conflicts with "+g.m.Plan.Target+" or with what landed before it")
}

// staged returns the tree in the worktree's index, with the paths that conflict as the head has them.
func (g *merger) staged(conflicts []string) (git.OID, error) {
	changes, err := g.j.worktree.Staged(g.head)
	if err != nil {
		return "", err
	}
	edits := map[string]git.Entry{}
	for _, change := range changes {
		if !slices.Contains(conflicts, change.Path) {
			edits[change.Path] = change.New
		}
	}
	return g.s.Repo.EditTree(g.head, edits)
}

func (g *merger) conflict(paths []string, how string) error {
	w, code := g.j.worktree, g.j.Conflict.Code
	commands, err := merging.New(g.m).Commands(w, paths)
	if err != nil {
		return err
	}
	message := fmt.Sprintf("%s %s in %s\nNothing has landed. Resolve it in %s, git add the files there, and resume; or drop the merge with git kitty merge --abort",
		code, how, text.List(paths), w.Path)
	for _, path := range slices.Sorted(maps.Keys(commands)) {
		message += fmt.Sprintf("\nOnce the rest is resolved, write %s again with: %s", path, commands[path])
	}
	if g.Strategy != reverting && !g.PR {
		keepGoing := g.options
		keepGoing.KeepGoing = true
		message += "\nTo land the rest, and have its author resolve it under review: git kitty merge --abort && " + g.command(keepGoing)
	}
	return fault.New(fault.MergeConflict, "%s", message).
		With(fault.Details{WP: string(code), Paths: paths, Workspace: w.Path}).Try("git kitty merge --resume")
}

// resolvedTree returns the worktree's content if every conflict is settled. A
// file whose markers were edited away is settled, staged or not; any other kind
// of conflict takes git add or git rm.
func (g *merger) resolvedTree(c *stop) (git.OID, error) {
	w := g.j.worktree
	unmerged, err := w.Unmerged()
	if err != nil {
		return "", err
	}
	if open := slices.DeleteFunc(unmerged, func(path string) bool { return slices.Contains(c.Marked, path) }); len(open) > 0 {
		return "", g.conflict(open, "is still unresolved")
	}
	var marked []string
	for _, path := range c.Paths {
		if merging.HasNewMarkers(g.s.Repo, path, g.onDisk(path), c.Onto, c.Approved) {
			marked = append(marked, path)
		}
	}
	if marked != nil {
		return "", g.conflict(marked, "still has conflict markers")
	}
	edited, _, err := w.Unstaged()
	if err != nil {
		return "", err
	}
	edited = slices.DeleteFunc(edited, func(path string) bool { return !slices.Contains(c.Paths, path) })
	if err := w.Stage(slices.Concat(c.Marked, edited)); err != nil {
		return "", err
	}
	return w.IndexTree()
}

func (g *merger) onDisk(path string) []byte {
	data, _ := os.ReadFile(filepath.Join(g.j.worktree.Path, path)) // a file that is gone has no markers
	return data
}
