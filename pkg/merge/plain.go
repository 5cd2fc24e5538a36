package merge

import (
	"context"
	"maps"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/queue"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// plain carries out one request by itself: all of it or none. On a conflict or a failing
// test it stops for its person. earlier is what is known of it from the queue, if anything.
func plain(turn *turn, req Request, earlier *caller) (*Result, error) {
	s := turn.s
	if err := turn.show(queue.Activity{Plain: true}); err != nil {
		return nil, err
	}
	j, err := findJournal(s, plainSite)
	if req.Abort {
		return abort(s, req, j)
	}
	if err != nil {
		return nil, err
	}
	g, err := begin(s, req, j)
	if err != nil {
		return nil, err
	}
	if earlier != nil {
		g.since = earlier.Since
		maps.Copy(g.verdicts, earlier.verdicts)
	}
	return g.runPlain(turn)
}

func (g *merger) runPlain(turn *turn) (*Result, error) {
	g.onTest = turn.showTesting
	g.j.options, g.j.Stopped = g.options, false
	if g.j.Conflict == nil { // during a conflict, what a person has done there is its resolution
		if err := g.j.rescue(g.s); err != nil {
			return nil, err
		}
	}
	t := &target{merger: g}
	var r *Result
	err := t.untilSettled(func() (err error) {
		r, err = g.attempt(turn.ctx, t)
		return err
	})
	switch {
	case err == nil:
	case g.worthResuming(err):
		_ = g.j.leave() // the failure at hand is the one to report
	default:
		_ = g.j.discard(g.s) // the next merge clears what is left
	}
	return r, err
}

// begin settles which mission is merged, and with which options.
func begin(s *store.Store, req Request, j *journal) (g *merger, err error) {
	g = &merger{s: s, asker: situation.Named(req.Agent, ""), resumed: req.Resume}
	switch {
	case req.Resume && j == nil:
		return nil, fault.New(fault.NoMergeInProgress, "there is no merge to resume").Try(statusHint(s, req))
	case req.Resume && req.Context == "" && req.Mission == "":
		g.m, err = s.Read(store.Name{Slug: j.Slug, ID: j.MissionID})
	default:
		g.m, err = req.FindMission(s)
	}
	if err != nil {
		return nil, err
	}
	if j != nil && j.MissionID != g.m.ID && req.Resume {
		return nil, j.inProgress()
	}
	req.PR = req.PR || (req.Resume && j.PR)
	if g.options, err = g.configure(req); err != nil {
		return nil, err
	}
	if g.actor, err = s.Actor(req.Agent); err != nil {
		return nil, err
	}
	if req.Resume {
		g.resume(j, req)
	} else if err := g.takeOver(j); err != nil {
		return nil, err
	}
	return g, s.Repo.CheckIdentity()
}

func (g *merger) resume(j *journal, req Request) {
	asked := g.options
	g.site, g.options = newSite(j), j.options
	// Keeping more can do no harm, so a merge may be told to at any time.
	g.KeepWorktrees = g.KeepWorktrees || asked.KeepWorktrees
	g.KeepBranches = g.KeepBranches || asked.KeepBranches
	asksOtherStrategy := req.Strategy != "" && req.Strategy != j.Strategy
	if asksOtherStrategy || (req.PR && !j.PR) || (req.Push && !j.Push) || len(req.WPs) > 0 {
		g.s.Note(fault.Warn(fault.FlagIgnored, "--resume keeps the options that the merge began with"))
	}
}

// takeOver gives a new request the plain site. It goes on from an unfinished one of the same
// mission and kind, unless that waits for a resolution. Any other must have been cut short.
func (g *merger) takeOver(j *journal) error {
	isAnothers := j != nil && (j.MissionID != g.m.ID || j.noun() != g.noun())
	if isAnothers && !j.wasCutShort(g.s) {
		return j.inProgress()
	}
	if isAnothers {
		if _, err := abort(g.s, Request{}, j); err != nil {
			return err
		}
	}
	if j == nil || isAnothers {
		g.site = newSite(&journal{kind: plainSite, MissionID: g.m.ID, Slug: g.m.Slug})
		return nil
	}
	g.site = newSite(j)
	if g.awaitsResolution() {
		return j.inProgress()
	}
	return nil
}

// awaitsResolution reports whether the journal's merge has stopped on a conflict, and could
// go on from there. Once the work has been rejected, say, it gives way to a new merge.
func (g *merger) awaitsResolution() bool {
	if g.j.Conflict == nil {
		return false
	}
	stopped := *g
	stopped.options = g.j.options
	items, problems, err := stopped.Select(g.m)
	if err != nil {
		return true
	}
	return len(problems) == 0 && slices.ContainsFunc(items, g.j.Conflict.isOf)
}

func statusHint(s *store.Store, req Request) string {
	if m, err := req.FindMission(s); err == nil {
		return m.Command("merge")
	}
	return "git kitty status"
}

func (g *merger) attempt(ctx context.Context, t *target) (*Result, error) {
	if err := t.locate(g); err != nil {
		return nil, err
	}
	items, problems, err := g.Select(g.m)
	if err != nil {
		return nil, err
	}
	if len(problems) > 0 {
		return nil, refusal(problems)
	}
	g.chosen = items
	r := g.newResult()
	if g.PR && g.Push {
		if _, err := g.remote(); err != nil {
			return nil, err
		}
	}
	if g.PR {
		return r, g.pullRequest(ctx, items, r)
	}
	if len(items) > 0 {
		if err := g.land(ctx, t, items, r); err != nil {
			return nil, err
		}
	}
	if err := g.finishPlain(r, t.pushed); err != nil {
		return r, err
	}
	return r, t.reportPush(g, r)
}

func (g *merger) land(ctx context.Context, t *target, items []*item, r *Result) error {
	result, err := g.Build(ctx, t.onto, items)
	if err != nil {
		return err
	}
	result.hasCode = result.hasCode || t.hasJoinedUpstream()
	tests, err := g.requirePassing(ctx, result, items)
	if err != nil {
		return err
	}
	if err := t.Publish(result.commit, items, nil); err != nil {
		return err
	}
	g.reportTests(r, tests)
	r.noteAutomatic(items)
	return nil
}

// finishPlain goes by the journal, so that it also serves a run that was killed after it had landed.
func (g *merger) finishPlain(r *Result, landedUpstream bool) error {
	landedHere, err := g.hasLanded()
	if err != nil {
		return err
	}
	var landed []status.Code
	if landedHere || landedUpstream {
		landed = g.j.Landed
		g.reportResolutions(r)
	} else {
		g.j.forgetLandedResolutions()
	}
	finish := g.finish
	if g.Strategy == reverting {
		finish = g.finishRevert
	}
	if err := finish(r, landed); err != nil {
		return err
	}
	if err := g.j.discard(g.s); err != nil {
		return err
	}
	g.suggestNext(r)
	return nil
}

// worthResuming reports whether the merge worktree should outlive a failure: it
// holds a person's work, or something for a person to look at.
// A landing that was cut short is finished by resuming it.
func (g *merger) worthResuming(err error) bool {
	holdsWork := g.j.Conflict != nil || len(g.j.Resolutions) > 0
	worthALook := slices.Contains([]fault.Code{fault.MergeTestsFailed, fault.SetupFailed, fault.TargetCheckoutDirty, fault.Busy}, fault.From(err).Code)
	return holdsWork || worthALook || g.j.Landing != "" || fault.Is(err, fault.Interrupted)
}

func abort(s *store.Store, req Request, j *journal) (*Result, error) {
	if j == nil {
		return &Result{}, clearHalfMade(s, plainSite)
	}
	if req.Context != "" || req.Mission != "" {
		m, err := req.FindMission(s)
		if err != nil {
			return nil, err
		}
		if m.ID != j.MissionID && j.MissionID != "" {
			return nil, j.inProgress()
		}
	}
	if err := j.rescue(s); err != nil {
		return nil, err
	}
	r, err := finishLanded(s, req, j)
	if r != nil && req.Abort {
		s.Note(fault.Warn(fault.FlagIgnored, "the merge had landed already, so --abort only finishes it"))
	}
	if r != nil || err != nil {
		return r, err
	}
	j.forgetLandedResolutions()
	return &Result{Mission: j.Slug, Strategy: j.Strategy, Aborted: true}, j.discard(s)
}

// finishLanded ends a merge that was stopped after the target had moved, and so is
// past dropping. It pushes nothing. For any other merge it returns nil.
func finishLanded(s *store.Store, req Request, j *journal) (*Result, error) {
	if j.Landing == "" {
		return nil, nil
	}
	m, err := s.Read(store.Name{Slug: j.Slug, ID: j.MissionID})
	if err != nil {
		return nil, nil //nolint:nilerr // a merge of a mission that cannot be read must still be dropped
	}
	g := &merger{site: newSite(j), s: s, m: m, options: j.options, asker: situation.Named(req.Agent, "")}
	if landed, err := g.hasLanded(); err != nil || !landed {
		return nil, err
	}
	r := g.newResult()
	return r, g.finishPlain(r, false)
}
