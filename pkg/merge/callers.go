package merge

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/subtree"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// wish is a request in the form in which another process can serve it.
type wish struct {
	// Mission is unset for --all.
	Mission store.Name   `json:"mission"`
	Options options      `json:"options"`
	Actor   status.Actor `json:"actor"`
	Asker   actor.Actor  `json:"asker"`
	// Since is the time of the mission's latest event.
	Since string `json:"since"`
	// Project is who can serve it, since each has its own rules and tests.
	Project subtree.Prefix `json:"project,omitempty"`
}

// answer is what a batch has made of a wish.
type answer struct {
	Result   *Result         `json:"result,omitempty"`
	Error    *fault.Error    `json:"error,omitempty"`
	Warnings []fault.Warning `json:"warnings,omitempty"`
	// SetAside has the caller go on by itself, which Error gives the reason for.
	SetAside bool `json:"set_aside,omitempty"`
	// Verdicts saves it testing a tree again.
	Verdicts map[git.OID]verdict `json:"verdicts,omitempty"`
}

// caller is a wish that is being served.
type caller struct {
	wish
	answer
	ticket string
	// s is its own store, so that it gets its own warnings.
	s        *store.Store
	verdicts map[git.OID]verdict
}

// inQueue carries out a request that may share a batch with others.
func inQueue(ctx context.Context, s *store.Store, req Request) (*Result, error) {
	own, err := newCaller(s, req)
	if err != nil {
		return nil, err
	}
	entry := entryOf(req)
	entry.Mission = own.Mission.Slug
	// A merge that is stopped refuses a plain one that comes later, but not those that were waiting already.
	if !own.Options.KeepGoing && isStopped(s) {
		return byItself(ctx, s, entry, func(t *turn) (*Result, error) { return plain(t, req, own) })
	}
	shared := entry
	if shared.Wish, err = json.Marshal(own.wish); err != nil {
		return nil, err
	}
	served, err := inTurn(ctx, s, shared, func(t *turn) error { return lead(t, req, own) })
	if err != nil {
		return nil, err
	}
	if served != nil {
		own.answer = *served
		s.Note(served.Warnings...)
	}
	if !own.SetAside {
		return own.outcome()
	}
	return byItself(ctx, s, entry, func(t *turn) (*Result, error) { return afterBeingSetAside(t, req, own) })
}

func newCaller(s *store.Store, req Request) (*caller, error) {
	c := &caller{s: s, wish: wish{Options: req.options(), Asker: situation.Named(req.Agent, ""), Project: s.Prefix}}
	var err error
	if !req.All {
		g := &merger{s: s}
		if g.m, err = req.FindMission(s); err != nil {
			return nil, err
		}
		if c.Options, err = g.configure(req); err != nil {
			return nil, err
		}
		c.Mission, c.Since = g.m.Name(), g.m.Board.Latest
	}
	if c.Actor, err = s.Actor(req.Agent); err != nil {
		return nil, err
	}
	return c, s.Repo.CheckIdentity()
}

func (c *caller) outcome() (*Result, error) {
	if c.Error == nil {
		return c.Result, nil
	}
	if c.Result != nil && c.Mission.Slug == "" { // --all may have got on with another target
		for _, work := range c.Result.Landed {
			c.Error.Message += "\n" + string(work.WP) + " of " + work.Mission + " has landed"
		}
		for _, held := range c.Result.Returned {
			c.Error.Message += "\n" + string(held.WP) + " of " + held.Mission + " has gone back to its holder"
		}
	}
	return nil, c.Error
}

// lead serves all that are waiting, and leaves each its answer. A plain merge that is alone needs no batch.
func lead(t *turn, req Request, own *caller) error {
	own.ticket = t.ticket.ID
	callers, err := waitingCallers(t.s, own)
	for _, c := range callers {
		if c != own {
			defer c.s.Close()
		}
	}
	if err != nil {
		return err
	}
	unfinished, _ := findJournal(t.s, plainSite) // a damaged one is its person's to drop
	wasCutShort := unfinished != nil && unfinished.wasCutShort(t.s)
	isAlone := len(callers) == 1 && !own.Options.KeepGoing
	if isAlone && (unfinished == nil || wasCutShort) {
		own.Result, err = plain(t, req, own)
		return err
	}
	if wasCutShort {
		if _, err := abort(t.s, Request{}, unfinished); err != nil {
			return err
		}
	}
	if err := serve(t, callers); err != nil {
		return err
	}
	for _, c := range callers {
		if c == own {
			continue
		}
		c.Warnings = c.s.Noted()
		if err := queueOf(t.s).Answer(c.ticket, c.answer); err != nil { // it then looks for itself
			t.s.Note(fault.Warn(fault.From(err).Code, "another merge could not be given its result: %v", err))
		}
	}
	return nil
}

// waitingCallers returns all whose wishes can be served, in the order of their arrival.
func waitingCallers(s *store.Store, own *caller) ([]*caller, error) {
	callers := []*caller{own}
	for _, entry := range queueOf(s).Entries() {
		c := &caller{ticket: entry.ID}
		if entry.ID == own.ticket || json.Unmarshal(entry.Wish, &c.wish) != nil || c.Project != s.Prefix {
			continue
		}
		project, err := s.Fork()
		if err != nil {
			return callers, err
		}
		c.s = store.New(project)
		callers = append(callers, c)
	}
	slices.SortFunc(callers, func(a, b *caller) int { return cmp.Compare(a.ticket, b.ticket) })
	return callers, nil
}

// afterBeingSetAside runs a request alone, so that it meets its own failure and can stop there.
func afterBeingSetAside(t *turn, req Request, own *caller) (*Result, error) {
	reason := own.Error
	own.verdicts = own.Verdicts
	own.answer = answer{Result: own.Result}
	if own.Options.KeepGoing {
		own.ticket = t.ticket.ID
		if err := serve(t, []*caller{own}); err != nil {
			return nil, err
		}
		return own.outcome()
	}
	stopped, _ := findJournal(t.s, plainSite) // a damaged one is in the way too
	if stopped != nil && !stopped.wasCutShort(t.s) {
		reason.Message += "\nNothing of this merge has landed. It cannot stop for you while the one of " + stopped.Slug + " is unfinished"
		return nil, reason
	}
	return plain(t, req, own)
}

// requests returns a merger for each mission that the caller asks about.
func (c *caller) requests() ([]*merger, error) {
	names := []store.Name{c.Mission}
	if c.Mission.Slug == "" {
		var err error
		if names, err = missionsWithApprovals(c.s); err != nil {
			return nil, err
		}
	}
	var all []*merger
	for _, name := range names {
		g := &merger{s: c.s, options: c.Options, actor: c.Actor, asker: c.Asker, since: c.Since}
		var err error
		if g.m, err = c.s.Read(name); err == nil {
			err = g.readPolicy()
		}
		switch {
		case err != nil && c.Mission.Slug == "":
			c.s.Note(fault.Warn(fault.From(err).Code, "%s is left out: %v", name.Slug, err))
			continue
		case err != nil:
			return nil, err
		}
		g.Strategy = cmp.Or(g.Strategy, g.policy.Merge.Strategy)
		all = append(all, g)
	}
	return all, nil
}

// missionsWithApprovals returns those that have approved work to land, or to land again, the one that has waited longest first.
func missionsWithApprovals(s *store.Store) ([]store.Name, error) {
	type candidate struct {
		name       store.Name
		approvedAt string
	}
	all, err := store.All(s, func(_ *store.Store, _ store.Name, m *store.Mission, err error) candidate {
		if err != nil {
			return candidate{}
		}
		approved := slices.DeleteFunc(slices.Clone(m.Plan.WPs), func(wp *plan.WP) bool { return m.Of(wp).State != status.Approved })
		if len(approved) == 0 {
			approved = situation.ToLandAgain(m)
		}
		if len(approved) == 0 {
			return candidate{}
		}
		first := slices.MinFunc(approved, func(a, b *plan.WP) int { return cmp.Compare(m.Of(a).At, m.Of(b).At) })
		return candidate{name: m.Name(), approvedAt: m.Of(first).At}
	})
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(a.approvedAt, b.approvedAt) })
	var names []store.Name
	for _, c := range all {
		if c.name.Slug != "" {
			names = append(names, c.name)
		}
	}
	return names, err
}
