package git

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/files"
)

// Discard makes some paths of a checkout what HEAD has, in the index and on disk. The caller has put their content elsewhere.
func (w *Worktree) Discard(paths []string) error {
	head, err := w.Head()
	if err != nil {
		return err
	}
	if err := w.unstage(paths); err != nil {
		return err
	}
	for _, name := range paths {
		committed, err := w.repo.Entry(head, name)
		if err != nil {
			return err
		}
		if committed.ID == "" {
			err = files.Remove(w.Path, name)
		} else {
			_, err = run(w.Path, "checkout-index", "--force", "--index", "--", name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var globSigns = regexp.MustCompile(`[*?\[\\]`)

// Exclude has git ignore some untracked files, in this clone alone. A pull may then replace them.
func (r *Repo) Exclude(paths []string) error {
	const list = "info/exclude"
	data, err := files.ReadOptional(filepath.Join(r.CommonDir, list))
	if err != nil {
		return err
	}
	lines := strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
	had := len(lines)
	for _, name := range paths {
		if pattern := "/" + globSigns.ReplaceAllString(name, `\$0`); !slices.Contains(lines, pattern) {
			lines = append(lines, pattern)
		}
	}
	if len(lines) == had {
		return nil
	}
	return files.Write(r.CommonDir, list, []byte(strings.Join(lines, "\n")+"\n"))
}
