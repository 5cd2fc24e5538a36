package merge

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/stack"
	"github.com/git-kitty/git-kitty/pkg/internal/pendinglog"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// putLogAside has a task's log, with the events of this change, count once the target has a commit.
func putLogAside(tx *store.Tx, landing git.OID) error {
	log, err := tx.Copy(nil)
	if err != nil {
		return err
	}
	return pendinglog.Write(tx.Store().Repo.CommonDir, tx.ID, pendinglog.Pending{Commit: string(landing), Log: string(log)})
}

// checkEarlierTask keeps a task from landing before the one that it is built on.
func (c *chooser) checkEarlierTask(it *item) error {
	if c.landed[it.wp] {
		return nil
	}
	earlier, err := stack.Beneath(c.m)
	if err != nil {
		return err
	}
	for _, task := range earlier {
		wp := task.Plan.WPs[0]
		state := task.Of(wp).State
		if state == status.Canceled {
			c.s.Note(fault.Warn(fault.DependencyChanged, "%s was built on %s, which was dropped, so only its own change lands", c.m.Slug, task.Slug))
			continue
		}
		verdict, err := landed.Of(landed.WithTargetAt(task, c.m.Tip), wp)
		if err != nil {
			return err
		}
		if verdict.State != landing.Landed {
			c.refuse(fault.New(fault.DependencyNotReady, "%s cannot land before %s, which it is built on and which is not in %s", c.m.Slug, task.Slug, c.m.Plan.Target).
				Try(spell.Land(task, wp)), it.wp)
			return nil
		}
	}
	return nil
}

// withEarlierTasks adds the open tasks that some missions are built on, each before those that need it.
func withEarlierTasks(missions []*store.Mission) ([]*store.Mission, error) {
	var all []*store.Mission
	for _, m := range missions {
		earlier, err := stack.Beneath(m)
		if err != nil {
			return nil, err
		}
		for _, next := range append(earlier, m) {
			isListed := slices.ContainsFunc(all, func(other *store.Mission) bool { return other.ID == next.ID })
			if !isListed && (next == m || next.Open()) {
				all = append(all, next)
			}
		}
	}
	return all, nil
}

// withFirstNamed lets the first of the work packages that are asked for say which mission is meant, if it is a task's name.
func withFirstNamed(sel binding.Selector, names []string) binding.Selector {
	if sel == (binding.Selector{}) && len(names) > 0 {
		sel.WP = names[0]
	}
	return sel
}
