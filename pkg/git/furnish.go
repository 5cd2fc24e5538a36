package git

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/interrupt"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
)

// Included returns the worktree's ignored files that match the patterns in its files of a given name.
func (w *Worktree) Included(patternsFile string) ([]string, error) {
	out, err := run(w.Path, "ls-files", "-z", "--others", "--ignored", "--exclude-per-directory="+patternsFile)
	isRepository := func(name string) bool { return strings.HasSuffix(name, "/") }
	matching := slices.DeleteFunc(records(out), isRepository)
	if err != nil || len(matching) == 0 {
		return nil, err
	}
	const noneIsIgnored = 1
	out, err = command{dir: w.Path, args: []string{"check-ignore", "-z", "--stdin"}, stdin: strings.Join(matching, "\x00")}.run()
	if exitCode(err) == noneIsIgnored {
		return nil, nil
	}
	return records(out), err
}

// shareFilterKeys links a new worktree's git directory to the folders in which filters such as git-crypt
// keep their keys. Each looks in the worktree's own, in a folder that is named as it or its program is.
func (r *Repo) shareFilterKeys(gitDir string) error {
	for key, line := range r.allSettings() {
		filter, isFilter := strings.CutPrefix(key, "filter.")
		if !isFilter || (!strings.HasSuffix(key, ".smudge") && !strings.HasSuffix(key, ".process")) {
			continue
		}
		program, _, _ := strings.Cut(line, " ")
		for _, name := range []string{strings.TrimSuffix(filter, path.Ext(filter)), path.Base(strings.Trim(program, `"'`))} {
			isShared := name == "lfs" || strings.ContainsAny(name, "/.") // git-lfs looks in the common directory
			if isShared || name == "" || !isFolder(filepath.Join(r.CommonDir, name)) || files.Exists(filepath.Join(gitDir, name)) {
				continue
			}
			if err := os.Symlink(filepath.Join("..", "..", name), filepath.Join(gitDir, name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// UpdateSubmodules checks out those that are missing, and those that are still where it last left them.
// One that somebody has moved is left alone. No setting of the repository changes.
func (w *Worktree) UpdateSubmodules() error {
	if !files.Exists(filepath.Join(w.Path, ".gitmodules")) {
		return nil
	}
	wanted, err := readIndex(w.Path, func(e indexEntry) bool { return e.IsSubmodule() })
	if err != nil {
		return err
	}
	left := map[string]OID{}
	files.ReadJSON(filepath.Join(w.GitDir, places.Submodules), &left) // at first there is none
	var failures []error
	for _, module := range wanted {
		folder := filepath.Join(w.Path, module.path)
		isThere := files.Exists(filepath.Join(folder, ".git"))
		if isThere && (left[module.path] == module.ID || left[module.path] != headIn(folder)) {
			continue
		}
		err := w.updateSubmodule(module.path)
		if fault.Is(err, fault.Interrupted) {
			return err
		}
		if err == nil {
			left[module.path] = module.ID
		}
		failures = append(failures, err)
	}
	if len(failures) == 0 {
		return nil
	}
	return errors.Join(append(failures, files.WriteJSON(w.GitDir, places.Submodules, left))...)
}

func (w *Worktree) updateSubmodule(name string) error {
	ctx, stop := interrupt.Wait(w.repo.ctx)
	defer stop()
	args := []string{"-c", "submodule.active=.", "submodule", "--quiet", "update", "--checkout", "--recursive", "--", ":(literal)" + name}
	_, err := command{dir: w.Path, args: args, until: ctx}.run()
	if err != nil && ctx.Err() != nil {
		return interrupt.Error("git submodule")
	}
	return err
}
