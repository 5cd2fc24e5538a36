package merge

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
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
}

func (c *stop) isOf(it *item) bool { return it.change != nil && it.change.Tip == c.Approved }

func (g *merger) applyInWorktree(it *item, base, theirs git.OID) (git.OID, error) {
	w := g.j.worktree
	if err := g.checkOut(g.head); err != nil {
		return "", err
	}
	paths, err := w.Apply(base, theirs, string(it.wp.Code))
	if err != nil {
		return "", err
	}
	if len(paths) == 0 {
		return w.IndexTree()
	}
	if err := w.AwaitCommit(it.change.Tip, g.subject(it)); err != nil {
		return "", err
	}
	c := &stop{order: order{WP: it.wp.ID, Approved: it.change.Tip, Onto: g.head, Strategy: g.j.Strategy}, Code: it.wp.Code, Paths: paths}
	c.Marked = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return countMarkers(g.onDisk(path)) == 0 })
	if c.Proposal, err = g.staged(paths); err != nil {
		return "", err
	}
	if g.j.Left, err = w.Snapshot(); err != nil {
		return "", err
	}
	g.j.Conflict = c
	if err := g.j.save(); err != nil {
		return "", err
	}
	return "", g.conflict(paths, "conflicts with "+g.m.Plan.Target+" or with what landed before it")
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
	return fault.New(fault.MergeConflict, "%s %s in %s\nNothing has landed. Resolve it in %s, git add the files there, and resume; or drop the merge with git kitty merge --abort",
		code, how, text.List(paths), w.Path).With(fault.Details{WP: string(code), Paths: paths, Workspace: w.Path}).Try("git kitty merge --resume")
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
		// A file may have such lines of its own, as one about git does.
		ours, _ := g.s.Repo.ReadFile(c.Onto, path) // what is too large to read has none
		theirs, _ := g.s.Repo.ReadFile(c.Approved, path)
		if countMarkers(g.onDisk(path)) > max(countMarkers(ours), countMarkers(theirs)) {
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

var marker = regexp.MustCompile(`(?m)^(?:<{7,}|>{7,}|\|{7,})(?: |\r?$)`)

func countMarkers(data []byte) int { return len(marker.FindAllIndex(data, -1)) }
