package salvage

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/project"
)

// Reset makes a worktree match a commit. Ignored files stay where they are,
// unless the commit has something in their place or no longer ignores them;
// those are saved. The worktree's own commits and edits are the caller's care.
func Reset(p *project.Project, w *git.Worktree, commit git.OID) error {
	contents, err := w.Contents()
	if err != nil {
		return err
	}
	// These keep their place too, since git would not write them again.
	if err := save(p, w, contents.Hidden, os.Link); err != nil {
		return err
	}
	var displaced, staying []string
	for _, name := range contents.Loose {
		inTheWay, err := takesPlaceOf(p.Repo, commit, name)
		if err != nil {
			return err
		}
		if inTheWay {
			displaced = append(displaced, name)
		} else {
			staying = append(staying, name)
		}
	}
	if err := looseFiles(p, w, displaced); err != nil {
		return err
	}
	if err := saveUnignored(p, w, commit, staying); err != nil {
		return err
	}
	return w.Reset(commit)
}

// takesPlaceOf reports whether checking a commit out would write over a path, or over a folder that it is in.
func takesPlaceOf(repo *git.Repo, commit git.OID, name string) (bool, error) {
	for at := name; at != "."; at = path.Dir(at) {
		e, err := repo.Entry(commit, at)
		switch {
		case err != nil:
			return false, err
		case e.IsSubmodule():
			return false, nil
		case e.IsTree():
			return at == name, nil
		case e.ID != "":
			return true, nil
		}
	}
	return false, nil
}

// saveUnignored saves those of the ignored paths that the commit's own .gitignore files let through.
func saveUnignored(p *project.Project, w *git.Worktree, commit git.OID, ignored []string) error {
	if len(ignored) == 0 {
		return nil
	}
	if err := w.ResetTracked(commit); err != nil {
		return err
	}
	untracked, err := w.Dirty()
	if err != nil {
		return err
	}
	exposed := slices.DeleteFunc(ignored, func(name string) bool {
		return !slices.ContainsFunc(untracked, func(file string) bool { return strings.HasPrefix(file+"/", name+"/") })
	})
	return looseFiles(p, w, exposed)
}
