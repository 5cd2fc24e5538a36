package git

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/git-kitty/git-kitty/pkg/internal/failpoint"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
)

// checkoutState is a worktree just before git takes it from one commit to another.
type checkoutState struct {
	From OID `json:"from"`
	To   OID `json:"to"`
	// Index is the stamp of the index, and Files those of the files that differ between the two commits, in order.
	Index string   `json:"index"`
	Files []string `json:"files"`
}

// stampOf returns a text that changes whenever a file is written. It is "" for a folder, and for nothing.
func stampOf(dir, name string) string {
	var st unix.Stat_t
	if unix.Lstat(filepath.Join(dir, name), &st) != nil || st.Mode&unix.S_IFMT == unix.S_IFDIR {
		return ""
	}
	return fmt.Sprintf("%x %x %x", st.Mode, st.Size, st.Mtim.Nano())
}

// checkOut runs a git command that takes the worktree to a commit. If that is cut short, it is undone.
func (w *Worktree) checkOut(commit OID, args ...string) error {
	describe := func() (attempt, error) {
		state, err := w.beforeCheckout(commit)
		return attempt{Checkout: state}, err
	}
	return w.try(describe, func() error {
		_, err := run(w.Path, args...)
		return err
	})
}

func (w *Worktree) beforeCheckout(commit OID) (*checkoutState, error) {
	head, err := w.Head()
	if err != nil {
		return nil, err
	}
	changes, err := w.repo.Diff(head, commit)
	state := &checkoutState{From: head, To: commit, Index: stampOf(w.GitDir, "index")}
	for _, c := range changes {
		state.Files = append(state.Files, stampOf(w.Path, c.Path))
	}
	return state, err
}

// undoCheckout takes back what git wrote without moving HEAD. A file is replaced
// only if it has changed since git started, and holds what git would have
// written or the start of that. Any other is the user's.
func (w *Worktree) undoCheckout(state *checkoutState) error {
	touched, absent, err := w.unfinished(state)
	if err != nil {
		return err
	}
	indexWritten := stampOf(w.GitDir, "index") != state.Index
	if len(touched) == 0 && !indexWritten {
		return nil
	}
	index, err := w.indexByPath()
	if err != nil {
		return err
	}
	touched = slices.DeleteFunc(touched, func(c Change) bool {
		stagedByUser := index[c.Path] != c.Old && index[c.Path] != c.New
		return stagedByUser
	})
	ours, err := w.writtenByGit(touched)
	if err != nil {
		return err
	}
	// Removing comes first, because on a full disk it makes room for the rest.
	if err := w.removeFiles(ours); err != nil {
		return err
	}
	if indexWritten {
		staged := slices.DeleteFunc(slices.Concat(touched, absent), func(c Change) bool { return index[c.Path] != c.New })
		if err := w.unstage(Paths(staged)); err != nil {
			return err
		}
	}
	return w.restoreFiles(ours)
}

// unfinished returns the changes that HEAD does not have: those whose files
// have been written or removed, and those that have no file now and had none before.
func (w *Worktree) unfinished(state *checkoutState) (touched, absent []Change, _ error) {
	head, err := w.Head()
	if err != nil || head == state.To || !w.repo.Has(state.To) || !w.repo.Has(state.From) {
		return nil, nil, err
	}
	changes, err := w.repo.Diff(state.From, state.To)
	if err != nil || len(changes) != len(state.Files) {
		return nil, nil, err
	}
	for i, c := range changes {
		committed, err := w.repo.Entry(head, c.Path)
		if err != nil {
			return nil, nil, err
		}
		stamp := stampOf(w.Path, c.Path)
		switch {
		case committed.leaf() != c.Old:
		case stamp != state.Files[i]:
			touched = append(touched, c)
		case stamp == "":
			absent = append(absent, c)
		}
	}
	return touched, absent, nil
}

// writtenByGit returns the changes whose files are gone, or hold all or the start of either side.
func (w *Worktree) writtenByGit(changes []Change) ([]Change, error) {
	ids, err := hashFiles(w.Path, Paths(changes))
	if err != nil {
		return nil, err
	}
	var ours []Change
	for _, c := range changes {
		id, regular := ids[c.Path]
		if target, err := os.Readlink(filepath.Join(w.Path, c.Path)); err == nil {
			id = w.repo.HashBlob([]byte(target))
		}
		gone := stampOf(w.Path, c.Path) == ""
		whole := id != "" && (id == c.New.ID || id == c.Old.ID)
		if gone || whole || (regular && w.cutShort(c)) {
			ours = append(ours, c)
		}
	}
	return ours, nil
}

// cutShort reports whether a file is the start of what git writes for either side of a change.
func (w *Worktree) cutShort(c Change) bool {
	have, err := os.ReadFile(filepath.Join(w.Path, c.Path))
	if err != nil || len(have) == 0 {
		return err == nil
	}
	return slices.ContainsFunc([]Entry{c.New, c.Old}, func(side Entry) bool {
		if !side.IsFile() {
			return false
		}
		whole, err := run(w.Path, "cat-file", "--filters", "--path="+c.Path, string(side.ID))
		return err == nil && strings.HasPrefix(whole, string(have))
	})
}

// removeFiles also removes the folders that this leaves empty.
func (w *Worktree) removeFiles(changes []Change) error {
	if err := failpoint.Reach("undo files"); err != nil {
		return err
	}
	for _, c := range changes {
		if stampOf(w.Path, c.Path) == "" || w.behindLink(c.Path) {
			continue
		}
		if err := os.Remove(filepath.Join(w.Path, c.Path)); err != nil {
			return err
		}
		dir := path.Dir(c.Path)
		for dir != "." && unix.Rmdir(filepath.Join(w.Path, dir)) == nil {
			dir = path.Dir(dir)
		}
	}
	return nil
}

// behindLink reports whether a link or a file has taken the place of a folder that a path is in.
func (w *Worktree) behindLink(name string) bool {
	return slices.ContainsFunc(ancestors(name), func(dir string) bool { return stampOf(w.Path, dir) != "" })
}

// restoreFiles writes the old sides of the changes from the index, where nothing is in the way.
func (w *Worktree) restoreFiles(changes []Change) error {
	if err := failpoint.Reach("restore files"); err != nil {
		return err
	}
	var paths []string
	for _, c := range changes {
		file := filepath.Join(w.Path, c.Path)
		if c.Old.ID == "" || w.behindLink(c.Path) {
			continue
		}
		_ = unix.Rmdir(file) // git may have got no further than making a folder in its place
		if !files.Exists(file) {
			paths = append(paths, c.Path)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	args := []string{"checkout-index", "--index", "--ignore-skip-worktree-bits", "-z", "--stdin"}
	_, err := command{dir: w.Path, args: args, stdin: strings.Join(paths, "\x00")}.run()
	return err
}
