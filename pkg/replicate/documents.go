package replicate

import (
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/documents"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// ownTip returns the tip of a mission's own branch, or "" if it has none.
func ownTip(m *store.Mission) git.OID {
	if !m.HasOwnBranch() {
		return ""
	}
	_, tip := m.Home()
	return tip
}

// exchangeDocuments is for the branch that a mission's folder has under merge.via: pr. It goes by the rule for lanes.
func (y *syncer) exchangeDocuments(m *store.Mission, x *Exchange) error {
	branch := places.DocumentsBranch(m.Slug)
	theirs, err := y.s.Repo.Ref(y.theirLanes() + branch)
	if err != nil || (theirs == "" && !m.HasOwnBranch()) {
		return err
	}
	release, err := documents.Lock(m)
	if err != nil {
		return err
	}
	defer release()
	if m, err = y.s.Read(m.Name()); err != nil {
		return err
	}
	ours := ownTip(m)
	isEmpty := func(tip git.OID) (bool, error) {
		hasNews, err := requests.Of(m).HasNews(m, tip)
		return !hasNews, err
	}
	sides, err := comparison{syncer: y, branch: branch, isEmpty: isEmpty}.between(ours, theirs)
	if err != nil {
		return err
	}
	update := git.Update{Ref: git.BranchRef(branch), Commit: ours, Replaces: theirs}
	if sides.ours.empty && sides.theirs.empty { // all of it has landed
		if sides.theirs.exists {
			update.Commit = ""
			y.updates = append(y.updates, update)
			add(&x.Removed, branch)
		}
		return nil
	}
	switch sides.decide() {
	case agree:
		y.agreed[branch] = ours
	case send:
		y.agreed[branch] = ours
		y.updates = append(y.updates, update)
		add(&x.Pushed, branch)
		return y.keepUnless(sides.ours.hasOther, m, theirs)
	case follow:
		return y.followDocuments(m, x, theirs, sides)
	case diverged:
		y.leftOut = true
		merge := text.Command("git", "-C", y.s.DocumentsPath(m.Slug), "merge", strings.TrimPrefix(y.theirLanes(), "refs/")+branch)
		y.s.Note(fault.Warn(fault.LaneDiverged, "%s has different commits here and on %s, and both are left as they are; to join them, run: %s && %s\nA conflict in %s may be resolved either way, since finalize writes it again",
			branch, y.remote.Name, merge, m.Command("finalize"), plan.LanesFile))
	}
	return nil
}

func (y *syncer) followDocuments(m *store.Mission, x *Exchange, theirs git.OID, sides meeting) error {
	branch := places.DocumentsBranch(m.Slug)
	ours := ownTip(m)
	if err := y.keepUnless(sides.theirs.hasOther, m, ours); err != nil {
		return err
	}
	moved, err := documents.MoveTo(m, theirs)
	if err != nil {
		return err
	}
	if !moved {
		y.leftOut = true
		y.s.Note(fault.Warn(fault.LaneDiverged, "%s is behind %s, and is left as it is because %s is in use; commit there, and sync again", branch, y.remote.Name, y.s.DocumentsPath(m.Slug)))
		return nil
	}
	if sides.followingDrops() {
		y.warnOfDropped(branch, ours)
	}
	add(&x.Fetched, branch)
	return y.s.Repo.SetRef(y.agreedRef(branch), theirs)
}

// keepUnless keeps a tip that is about to be replaced from git gc, unless what replaces it has it.
func (y *syncer) keepUnless(isContained bool, m *store.Mission, tip git.OID) error {
	if isContained || tip == "" {
		return nil
	}
	_, err := y.s.Update(m, "", func(tx *store.Tx) error { return tx.Keep(tip) })
	return err
}
