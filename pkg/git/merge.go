package git

import (
	"errors"
	"time"
)

// Merged is the outcome of a three-way merge. Each conflicting path is in Tree as it is in ours.
type Merged struct {
	Tree      OID
	Conflicts []string
}

// mergeSettings keep the user's preferences out of a merge, so that the same
// inputs give the same tree. Merge drivers and attributes still apply.
var mergeSettings = []string{
	"-c", "merge.renames=true", "-c", "merge.directoryRenames=conflict", "-c", "merge.renameLimit=7000",
	"-c", "merge.renormalize=false", "-c", "merge.default=text", "-c", "diff.algorithm=histogram",
	"-c", "rerere.enabled=false", "-c", "submodule.recurse=false",
}

// Merge applies the change from base to theirs onto ours, without a worktree.
// The arguments are trees or commits.
func (r *Repo) Merge(base, ours, theirs OID) (Merged, error) {
	tree, ok, err := r.MergeDisjoint(base, ours, theirs)
	if ok || err != nil {
		return Merged{Tree: tree}, err
	}
	draft, err := r.Draft(Sides{Base: base, Ours: ours, Theirs: theirs})
	if err != nil {
		return Merged{}, err
	}
	conflicts := draft.Paths()
	tree, err = r.Take(draft.Tree, ours, conflicts)
	return Merged{Tree: tree, Conflicts: conflicts}, err
}

var errEntangled = errors.New("both sides changed one file or folder")

// MergeDisjoint is Merge for the case in which no judgement is needed: the two
// sides changed different paths, and neither removed a folder that the other
// uses. In any other case it returns false.
func (r *Repo) MergeDisjoint(base, ours, theirs OID) (tree OID, ok bool, err error) {
	tree, err = r.combine(base, ours, theirs)
	if errors.Is(err, errEntangled) {
		return "", false, nil
	}
	return tree, err == nil, err
}

func (r *Repo) combine(base, ours, theirs OID) (OID, error) {
	sides, names, err := r.listAll(base, ours, theirs)
	if err != nil {
		return "", err
	}
	merged := make(map[string]Entry, len(names))
	for _, name := range names {
		switch b, o, t := sides[0][name], sides[1][name], sides[2][name]; {
		case o == b:
			merged[name] = t
		case t == b, o == t && o.leaf().ID != "":
			merged[name] = o
		case o.IsTree() && t.IsTree() && b.leaf().ID == "":
			sub, err := r.combine(b.subtree(), o.ID, t.ID)
			if err != nil {
				return "", err
			}
			merged[name] = Entry{sub, modeTree}
		default:
			return "", errEntangled
		}
	}
	return r.writeTree(merged)
}

// onBase wraps a tree in a commit whose only ancestor holds base. That is how
// a git older than 2.40 is told which base to merge on.
func (r *Repo) onBase(base, tree OID, label string) (OID, error) {
	parent, err := r.WriteCommit(base, "base", time.Unix(0, 0))
	if err != nil {
		return "", err
	}
	return r.WriteCommit(tree, label, time.Unix(0, 0), parent)
}
