package project

import (
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// outranking returns the core.hooksPath that a lane has in place of ours, if it has.
func (p *Project) outranking(w *git.Worktree) (_ git.Origin, isOutranked bool) {
	if p.hooksDeclined() || git.TakesHooksFromConfig() {
		return git.Origin{}, false
	}
	origin := w.OriginOf("core.hooksPath")
	if origin.Value == filepath.Join(p.Repo.CommonDir, laneHooksDir) {
		return origin, false
	}
	return origin, origin.Scope != "" // without any, the check is among the user's hooks, or is missing
}

// Unguarded fails if something keeps the ownership hook from running in a lane.
func (p *Project) Unguarded(w *git.Worktree) error {
	origin, isOutranked := p.outranking(w)
	if !isOutranked || !p.HooksIntact() { // then that is the cause
		return nil
	}
	where := "in " + origin.Source
	if origin.Scope == "command" {
		where = "by this environment"
	}
	return fault.New(fault.HooksBypassed, "core.hooksPath is set %s, which outranks the ownership hook, so commits in lanes go unchecked; "+
		"hand-in still checks them, and git 2.54 or later runs the hook all the same", where).
		Try(text.Command("git", "-C", w.Path, "config", "--show-origin", "--get-all", "core.hooksPath"))
}

// WarnIfUnguarded gives a lane's hook its rank again where that takes no change to the user's settings, and otherwise warns.
func (p *Project) WarnIfUnguarded(w *git.Worktree) {
	origin, isOutranked := p.outranking(w)
	if !isOutranked {
		return
	}
	err := p.regainRank(w, origin)
	if err == nil {
		err = p.Unguarded(w)
	}
	if err != nil {
		p.Note(fault.Warn(fault.HooksBypassed, "%v", err))
	}
}

func (p *Project) regainRank(w *git.Worktree, rival git.Origin) error {
	release, err := p.Lock(WorktreesLock)
	if err != nil {
		return err
	}
	defer release()
	switch rival.Scope {
	case "worktree": // git has copied it from the main checkout, where our scripts find it
		return w.UnsetOwn("core.hooksPath")
	case "local": // the last word wins
		if err := p.Repo.Configure(includeSection, "path", ""); err != nil {
			return err
		}
		return p.Repo.Configure(includeSection, "path", worktreesConfig)
	}
	return nil
}
