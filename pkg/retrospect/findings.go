package retrospect

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// drawer builds a record. Each finding cites the events that show it.
type drawer struct {
	Record
	log string
	// spent is the time in each lane, and longest the longest single stay.
	spent   map[status.State]time.Duration
	longest stay
}

type stay struct {
	from, to *status.Event
	length   time.Duration
}

func draw(m *store.Mission, events []*status.Event) Record {
	d := &drawer{log: path.Join(m.Plan.Dir(), plan.LogFile), spent: map[status.State]time.Duration{}}
	d.Record = Record{Schema: 1, MissionID: m.ID, Mission: m.Slug, Name: m.Plan.Name, Type: m.Plan.Type, Target: m.Plan.Target, Minutes: map[string]float64{}}
	byWP := map[*plan.WP][]*status.Event{}
	for _, e := range events {
		wp := m.Plan.ByID(e.WP)
		if e.WP == "" {
			wp = m.Plan.WP(e.Code)
		}
		byWP[wp] = append(byWP[wp], e)
	}
	for _, wp := range m.Plan.WPs {
		d.review(wp, m.Of(wp), byWP[wp])
		d.detours(wp, byWP[wp])
		d.measure(those(byWP[wp], func(e *status.Event) bool { return e.Kind() == status.Transition }))
	}
	for _, conflict := range record.MergeConflicted.In(m) {
		c := conflict.Value
		f := d.add(&d.NotHelpful, "design", fmt.Sprintf("%s conflicted with %s in %s", c.WP, c.With, text.List(c.Paths)), "", conflict.Event)
		d.propose(f, "Bring the target into a lane before handing in a change to "+text.List(c.Paths)+".")
	}
	for state, spent := range d.spent {
		d.Minutes[string(state)] = math.Round(spent.Minutes()*10) / 10
	}
	if l := d.longest; l.length >= time.Minute {
		d.add(&d.NotHelpful, "process", fmt.Sprintf("The longest wait was that of %s in %s, for %s", l.from.Code, l.from.To, l.length.Round(time.Minute)), "", l.from, l.to)
	}
	if d.Status = "has_findings"; len(d.Evidence) == 0 {
		d.Status = "ran_no_findings"
	}
	return d.Record
}

func those(events []*status.Event, fits func(*status.Event) bool) []*status.Event {
	return slices.DeleteFunc(slices.Clone(events), func(e *status.Event) bool { return !fits(e) })
}

func reasons(events []*status.Event) string {
	var lines []string
	for _, e := range events {
		lines = append(lines, fmt.Sprintf("%s: %s", e.Actor, text.Line(cmp.Or(e.Reason, e.ReviewRef, "no reason is on record"))))
	}
	return strings.Join(lines, "\n")
}

func (d *drawer) add(list *[]Finding, category, summary, details string, events ...*status.Event) Finding {
	f := Finding{ID: fmt.Sprintf("f-%03d", len(d.Helped)+len(d.NotHelpful)+len(d.Gaps)+1), Category: category, Summary: summary, Details: details}
	for _, e := range events {
		id := fmt.Sprintf("e-%03d", len(d.Evidence)+1)
		d.Evidence, f.Evidence = append(d.Evidence, Evidence{id, "event_range", d.log, e.ID}), append(f.Evidence, id)
	}
	*list = append(*list, f)
	return f
}

func (d *drawer) propose(from Finding, rule string) {
	if i := slices.IndexFunc(d.Proposals, func(p Finding) bool { return p.Action == rule }); i >= 0 {
		d.Proposals[i].Evidence = slices.Concat(d.Proposals[i].Evidence, from.Evidence)
		return
	}
	id := fmt.Sprintf("p-%03d", len(d.Proposals)+1)
	d.Proposals = append(d.Proposals, Finding{ID: id, Category: "process", Summary: from.Summary, Evidence: from.Evidence, Action: rule, Status: "proposed"})
}

func (d *drawer) review(wp *plan.WP, st *status.Standing, events []*status.Event) {
	rejections := those(events, (*status.Event).Rejects)
	approvals := those(events, func(e *status.Event) bool { return e.To == status.Approved })
	switch {
	case len(rejections) > 0:
		f := d.add(&d.NotHelpful, "review_loop", fmt.Sprintf("%s was sent back %s", wp.Code, text.Count(len(rejections), "time")), reasons(rejections), rejections...)
		if note := []rune(text.Line(rejections[0].Reason)); len(note) > 0 {
			d.propose(f, "Before handing in, check for what an earlier review sent back: "+string(note[:min(len(note), 200)]))
		}
	case len(approvals) > 0 && st.State.Satisfies() && !st.SelfApproved():
		d.add(&d.Helped, "implementation", fmt.Sprintf("%s was approved at its first review", wp.Code), "", approvals[0])
	}
	if st.SelfApproved() && len(approvals) > 0 {
		f := d.add(&d.Gaps, "review_loop", fmt.Sprintf("%s was approved by its own author, %s", wp.Code, st.Approval.By), "", approvals[len(approvals)-1])
		d.propose(f, "Work is approved by somebody other than its author.")
	}
}

func (d *drawer) detours(wp *plan.WP, events []*status.Event) {
	if forced := those(events, (*status.Event).Overrides); len(forced) > 0 {
		d.add(&d.NotHelpful, "process", fmt.Sprintf("%s needed %s", wp.Code, text.Count(len(forced), "forced move")), reasons(forced), forced...)
	}
	if blocked := those(events, func(e *status.Event) bool { return e.To == status.Blocked }); len(blocked) > 0 {
		d.add(&d.NotHelpful, "process", fmt.Sprintf("%s was blocked %s", wp.Code, text.Count(len(blocked), "time")), reasons(blocked), blocked...)
	}
	for _, e := range those(events, func(e *status.Event) bool { return e.Delta != nil && len(e.Delta.Owns) > 0 }) {
		f := d.add(&d.Gaps, "spec_quality", fmt.Sprintf("%s had to take %s, which the plan had not given it", wp.Code, text.List(e.Delta.Owns)), e.Delta.Note, e)
		d.propose(f, "When cutting work packages, say who owns "+text.List(e.Delta.Owns)+".")
	}
}

func (d *drawer) measure(moves []*status.Event) {
	for i := 1; i < len(moves); i++ {
		from, _ := status.ParseTime(moves[i-1].At) // a transition without a time is not read
		to, _ := status.ParseTime(moves[i].At)
		s, state := stay{moves[i-1], moves[i], max(to.Sub(from), 0)}, moves[i-1].To
		if !state.Final() {
			d.spent[state] += s.length
		}
		if (state == status.ForReview || state == status.Blocked) && s.length > d.longest.length {
			d.longest = s
		}
	}
}
