package workspace

import (
	"strings"
	"sync"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/processes"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// watch tells which worktrees are in use. It lists the processes once, when first asked.
type watch struct {
	s      *store.Store
	others func() (processes.List, error)
}

func newWatch(s *store.Store) watch { return watch{s: s, others: sync.OnceValues(processes.Others)} }

// whoIsIn says which programs have their working folder in a worktree, or returns "".
func (v watch) whoIsIn(w *git.Worktree) string {
	if !w.Exists() {
		return ""
	}
	others, err := v.others()
	if err != nil {
		return "it may be in use: " + err.Error()
	}
	inside := others.In(w.Path)
	if len(inside) == 0 {
		return ""
	}
	return "it is the working folder of " + text.List(inside.Names())
}

// whyInUse says why a worktree may not be removed now, or returns "".
func (v watch) whyInUse(w *git.Worktree) string {
	if w.Locked() {
		return "the worktree is locked"
	}
	inner := v.s.FindWorktree(func(other *git.Worktree) bool { return strings.HasPrefix(other.Path, w.Path+"/") && other.Exists() })
	if inner != nil {
		return "the worktree " + inner.Path + " lies in it"
	}
	return v.whoIsIn(w)
}
