package merge

import (
	"context"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/lock"
	"github.com/git-kitty/git-kitty/pkg/internal/queue"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// previewing is the strategy of a build that is only for trying.
const previewing = "preview"

// PreviewRequest asks for work to be put together with its target, approved or not.
type PreviewRequest struct {
	binding.Selector
	WPs    []string `json:"wps,omitempty" jsonschema:"these and what they depend on; if empty, all the work in flight"`
	Remove bool     `json:"remove,omitempty" jsonschema:"remove the preview's worktree instead"`
	// Run, if set, is called once the worktree is ready, while no other preview can change it.
	Run func(*Previewed) error `json:"-"`
}

// Previewed is a worktree with the target and some work.
type Previewed struct {
	Workspace string  `json:"workspace_path"`
	Target    string  `json:"target_branch"`
	Commit    git.OID `json:"commit"`
	Included  []Work  `json:"included"`
	// LeftOut conflicts with what came before it, or depends on work that does.
	LeftOut []Held `json:"left_out"`
	// OutputFile has what a command printed there, under --json.
	OutputFile string `json:"output_file,omitempty"`
	Removed    bool   `json:"removed"`
	fault.Notes
}

// Preview builds the committed tips of work onto the target, in a worktree that the next
// preview uses again. It does not wait for a merge, and lands and records nothing.
func Preview(ctx context.Context, s *store.Store, req PreviewRequest) (*Previewed, error) {
	release, err := lock.Wait(ctx, s.Repo.CommonDir, "preview", lock.Patience)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := workspace.Mend(s); err != nil {
		return nil, err
	}
	if req.Remove {
		wasThere, err := clearSite(s, previewSite)
		isInUse := files.Exists(previewSite.path(s)) // a warning says so
		return &Previewed{Removed: wasThere && !isInUse}, err
	}
	requests, err := req.requests(s)
	if err != nil {
		return nil, err
	}
	first := requests[0]
	site, err := takeSite(s, previewSite, first.m)
	if err != nil {
		return nil, err
	}
	r := &Previewed{Target: first.m.Plan.Target}
	b := &batch{ctx: ctx, target: &target{merger: first.merger, onto: first.m.Tip}}
	for _, request := range requests {
		request.site = site
		items, err := request.chooseInFlight(r)
		if err != nil {
			return nil, err
		}
		b.parts = append(b.parts, request.oneByOne(items)...)
	}
	if err := r.build(b); err != nil {
		return nil, err
	}
	err = first.prepare(ctx, r.Commit)
	// What the set-up and the command leave is nobody's work, and what is changed later is.
	if err == nil && req.Run != nil {
		err = req.Run(r)
	}
	if failure := site.j.leave(); err == nil {
		err = failure
	}
	return r, err
}

// requests returns one for the selected mission or, if none is named, for each that is open and lands on the current branch.
func (req PreviewRequest) requests(s *store.Store) ([]*request, error) {
	missions, err := req.missions(s)
	if err != nil {
		return nil, err
	}
	if missions, err = withEarlierTasks(missions); err != nil {
		return nil, err
	}
	var all []*request
	for _, m := range missions {
		g := &merger{s: s, m: m}
		asked := Request{WPs: req.WPs, Strategy: previewing}
		isBeneathNamed := m != missions[len(missions)-1]
		if isBeneathNamed {
			asked.WPs = nil
		}
		if g.options, err = g.configure(asked); err != nil {
			return nil, err
		}
		all = append(all, &request{merger: g})
	}
	return all, s.Repo.CheckIdentity()
}

func (req PreviewRequest) missions(s *store.Store) ([]*store.Mission, error) {
	if req.NamesMission(s) || len(req.WPs) > 0 {
		m, err := withFirstNamed(req.Selector, req.WPs).FindMission(s)
		return []*store.Mission{m}, err
	}
	branch := ""
	if here := s.Repo.Here(); here != nil {
		branch = here.Branch
	}
	if j, _ := findJournal(s, previewSite); branch == "" && j != nil && j.worktree.Path == s.Repo.Workdir { // it is asked for from the last one
		branch = j.Target
	}
	all, err := store.All(s, func(_ *store.Store, _ store.Name, m *store.Mission, err error) *store.Mission {
		if err != nil || m.Plan.Target != branch || !m.Open() || m.Workable() != nil {
			return nil
		}
		return m.In(s)
	})
	all = slices.DeleteFunc(all, func(m *store.Mission) bool { return m == nil })
	if err == nil && len(all) == 0 {
		return nil, fault.New(fault.NoWork, "no open mission lands on the branch that is checked out here; name one with --mission").Try("git kitty mission list")
	}
	return all, err
}

// chooseInFlight is Select without the gates: it takes code that has been started and has not landed, as it stands.
func (g *merger) chooseInFlight(r *Previewed) ([]*item, error) {
	var items []*item
	for _, wp := range g.m.Plan.Order() {
		st := g.m.Of(wp)
		isInFlight := !wp.IsPlanning() && st.StartedAt != "" && !st.State.Final()
		if !isInFlight && slices.Contains(g.Only, wp.ID) && st.State != status.Done && !wp.IsPlanning() {
			return nil, fault.New(fault.NoWork, "%s is %s, and has nothing to try", wp.Code, st.State).Try(g.m.Command("status"))
		}
		if !isInFlight || !g.isBeneathNamed(wp) {
			continue
		}
		change, err := workspace.Current(g.s, g.m, wp)
		if fault.Is(err, fault.CommitMissing) {
			r.LeftOut = append(r.LeftOut, Held{Work: Work{Mission: g.m.Slug, WP: wp.Code}, Reason: queue.HeldAsNotReady, Note: err.Error()})
			continue
		}
		if err != nil {
			return nil, err
		}
		if len(change.Files) == 0 {
			continue
		}
		it := &item{by: g, wp: wp, change: change}
		upstream := g.m.Plan.Upstream(wp)
		for _, earlier := range items {
			if upstream[earlier.wp] {
				it.needs = append(it.needs, earlier.wp)
			}
		}
		items = append(items, it)
	}
	return items, nil
}

// isBeneathNamed reports whether the request names no work, or this, or work that depends on it.
func (g *merger) isBeneathNamed(wp *plan.WP) bool {
	return len(g.Only) == 0 || slices.ContainsFunc(g.m.Plan.WPs, func(named *plan.WP) bool {
		return slices.Contains(g.Only, named.ID) && (named == wp || g.m.Plan.Upstream(named)[wp])
	})
}

func (r *Previewed) build(b *batch) error {
	j := b.target.j
	j.Target = r.Target
	if err := j.open(b.target.s, b.target.onto); err != nil {
		return err
	}
	chain, err := b.build(b.parts)
	if err != nil {
		return err
	}
	r.Workspace, r.Commit = j.worktree.Path, b.tip(chain)
	for _, p := range b.parts {
		work := p.items[0].work()
		switch {
		case slices.Contains(chain, p):
			r.Included = append(r.Included, work)
		case p.failure != nil:
			paths := fault.From(p.failure).Paths
			r.LeftOut = append(r.LeftOut, Held{Work: work, Reason: queue.HeldByConflict, Note: "it conflicts in " + text.List(paths), Paths: paths})
		default:
			r.LeftOut = append(r.LeftOut, Held{Work: work, Reason: queue.HeldByDependency, Note: "it depends on " + text.List(plan.Codes(p.lacks))})
		}
	}
	return nil
}
