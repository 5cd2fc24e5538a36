package submit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/stack"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// selection is what a Request names.
type selection struct {
	// missions has the tasks that others are built on before those.
	missions []*store.Mission
	// named is empty if all work is meant.
	named []status.ID
}

func (req Request) resolve(s *store.Store) (asked selection, _ error) {
	if len(req.WPs) == 0 {
		m, err := req.FindMission(s)
		if err != nil {
			return asked, err
		}
		return asked, asked.add(m)
	}
	for _, name := range req.WPs {
		selector := req.Selector
		selector.WP = name
		m, wp, err := selector.FindWP(s)
		if err != nil {
			return asked, err
		}
		asked.named = append(asked.named, wp.ID)
		if err := asked.add(m); err != nil {
			return asked, err
		}
	}
	return asked, nil
}

func (sel *selection) add(m *store.Mission) error {
	if err := m.Workable(); err != nil {
		return err
	}
	if err := m.NeedTarget(); err != nil {
		return err
	}
	if len(sel.missions) > 0 && sel.missions[0].Plan.Target != m.Plan.Target {
		return fault.New(fault.Usage, "%s and %s land on different branches; submit them one by one", sel.missions[0].Slug, m.Slug).Try(spell.Submit(m, nil))
	}
	earlier, err := stack.Beneath(m)
	for _, next := range append(earlier, m) {
		if !slices.ContainsFunc(sel.missions, func(other *store.Mission) bool { return other.ID == next.ID }) {
			sel.missions = append(sel.missions, next)
		}
	}
	return err
}

// piece is a work package or, with a nil WP, a mission's documents, on its way up.
type piece struct {
	requests.Work
	// needs is all the code that it is built on.
	needs  []requests.Work
	branch string
	// isUp is set once its request is known to be open, and so can be built on.
	isUp   bool
	action Action
	// found is its request as the forge last gave it.
	found *forge.Request
}

func (p *piece) about() About {
	if p.WP == nil {
		return About{Mission: p.M.Slug, Name: "documents"}
	}
	return About{Mission: p.M.Slug, WP: &p.WP.Code, Name: nameOf(p.Work)}
}

func nameOf(work requests.Work) string {
	if work.M.Plan.Task {
		return work.M.Slug
	}
	return string(work.WP.Code)
}

func (p *piece) title() string {
	switch {
	case p.WP == nil:
		return "Plan " + text.Line(p.M.Plan.Name)
	case p.WP.Title == "":
		return string(p.WP.Code) + " of " + text.Line(p.M.Plan.Name)
	}
	return text.Line(p.WP.Title)
}

func (p *piece) isBuiltOn(other *piece) bool {
	return other.WP != nil && slices.ContainsFunc(p.needs, func(need requests.Work) bool { return need.WP.ID == other.WP.ID })
}

func (p *piece) reread() error {
	m, err := p.M.Store().Read(p.M.Name())
	if err != nil {
		return err
	}
	p.M = m
	if p.WP != nil {
		p.WP = cmp.Or(m.Plan.ByID(p.WP.ID), p.WP)
	}
	return nil
}

// choose lists the pieces, each after those beneath it.
func (b *submitter) choose(asked selection) error {
	var all []*piece
	for _, earlier := range asked.missions {
		m, err := b.s.Read(earlier.Name())
		if err != nil {
			return err
		}
		more, err := piecesOf(m, asked.named)
		if err != nil {
			return err
		}
		all = append(all, more...)
	}
	isNamed := func(p *piece) bool {
		return p.WP == nil || len(asked.named) == 0 || slices.Contains(asked.named, p.WP.ID)
	}
	var wanted []*piece
	for _, p := range all {
		isBeneathNamed := slices.ContainsFunc(all, func(named *piece) bool { return isNamed(named) && named.isBuiltOn(p) })
		if isNamed(p) || isBeneathNamed {
			wanted = append(wanted, p)
		}
	}
	// A request has to follow when the one beneath it is rebuilt.
	for _, p := range all {
		follows := p.Request().IsOpen() && slices.ContainsFunc(wanted, p.isBuiltOn)
		if follows || slices.Contains(wanted, p) {
			b.pieces = append(b.pieces, p)
		}
	}
	return nil
}

// piecesOf returns the documents and the code that have a request or could have one, and any other code that is named.
func piecesOf(m *store.Mission, named []status.ID) ([]*piece, error) {
	all := requests.Of(m)
	var pieces []*piece
	wantsDocuments := len(named) == 0
	for _, wp := range m.Plan.Order() {
		state := m.Of(wp).State
		isNamed := slices.Contains(named, wp.ID)
		if wp.IsPlanning() {
			wantsDocuments = wantsDocuments || isNamed
			continue
		}
		if state == status.Done || (state == status.Canceled && !isNamed) {
			continue
		}
		if !landing.IsHandedIn(state) && !all.For(wp).IsLive() && !isNamed {
			continue
		}
		p := &piece{Work: requests.Work{M: m, WP: wp}, branch: branchOf(m, wp, all)}
		var err error
		if p.needs, err = p.Needs(); err != nil {
			return nil, err
		}
		pieces = append(pieces, p)
	}
	if !wantsDocuments || !m.HasOwnBranch() {
		return pieces, nil
	}
	_, tip := m.Home()
	hasNews, err := all.HasNews(m, tip)
	if hasNews {
		pieces = slices.Insert(pieces, 0, &piece{Work: requests.Work{M: m}, branch: branchOf(m, nil, all)})
	}
	return pieces, err
}

// branchOf keeps the name that a request has once had, also when its work package is renumbered.
func branchOf(m *store.Mission, wp *plan.WP, all requests.Set) string {
	if r := all.For(wp); r != nil {
		return r.Branch
	}
	name := places.PullRequestBranches + text.RefPart(m.Slug)
	switch {
	case wp == nil:
		return name + places.DocumentsSuffix
	case m.Plan.Task:
		return name
	}
	name += "-" + string(wp.Code)
	for _, other := range all {
		if other.Branch == name {
			return name + "-" + strings.ToLower(text.RefPart(string(wp.ID)))
		}
	}
	return name
}

// ground is what a request is based on.
type ground struct {
	branch string
	tip    git.OID
	// lower is the piece whose branch that is, or nil for the target.
	lower *piece
}

// groundOf fails with fault.DependencyNotReady if the piece has to wait.
func (b *submitter) groundOf(p *piece) (ground, error) {
	target := ground{branch: b.link.Target.Branch, tip: b.link.Target.Tip}
	if p.WP == nil {
		return target, nil
	}
	beneath, err := p.Beneath()
	if err != nil || len(beneath) == 0 {
		return target, err
	}
	if len(beneath) > 1 {
		return target, p.waitsFor(beneath, "until all but one of them are merged, since a request has only one base")
	}
	if b.link.IsFromFork() {
		return target, p.waitsFor(beneath, "until that is merged, since a branch in a fork cannot be a request's base")
	}
	lower := b.pieceOf(beneath[0])
	if lower == nil || !lower.isUp {
		return target, p.waitsFor(beneath, "which is "+string(beneath[0].State())+" and has no open request")
	}
	tip, err := b.link.Tip(lower.branch)
	return ground{branch: lower.branch, tip: tip, lower: lower}, err
}

// pieceOf returns nil for work that is not part of the run.
func (b *submitter) pieceOf(work requests.Work) *piece {
	for _, p := range b.pieces {
		if p.WP != nil && p.WP.ID == work.WP.ID {
			return p
		}
	}
	return nil
}

func (p *piece) waitsFor(others []requests.Work, why string) error {
	var names []string
	for _, other := range others {
		names = append(names, nameOf(other))
	}
	return fault.New(fault.DependencyNotReady, "%s waits for %s, %s", nameOf(p.Work), text.List(names), why).
		With(fault.Details{WPs: names}).Try(p.M.Command("status"))
}

// obstacle returns what the log alone holds against a piece's going up.
func (b *submitter) obstacle(p *piece) error {
	r := p.Request()
	switch {
	case r.IsLive() && r.State == forge.Closed && !b.Reopen:
		return fault.New(fault.RequestClosed, "%s was closed without a merge; give the work up, or open it again", r.Name()).Try(spell.Resubmit(p.M, p.WP))
	case r.IsLive() && r.State == forge.Merged && !p.IsStranded():
		return fault.New(fault.DependencyNotReady, "%s was merged into %s, and lands with that", r.Name(), r.Base).Try("git kitty sync")
	case p.WP == nil:
		if wp := requests.BeingWritten(p.M); wp != nil {
			return fault.New(fault.DependencyNotReady, "the documents wait for %s, which is being written among them", wp.Code).
				With(fault.Details{WPs: []string{string(wp.Code)}}).Try(situation.NextCommand(p.M, wp, actor.Actor{}))
		}
	case !landing.IsHandedIn(p.State()) && !r.IsOpen():
		return fault.New(fault.MissionNotReady, "%s is %s, and only work that is handed in or approved can be submitted", nameOf(p.Work), p.State()).
			Try(cmp.Or(situation.NextCommand(p.M, p.WP, actor.Actor{}), p.M.Command("status")))
	}
	return nil
}
