package retrospect

import (
	"cmp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/charter"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// SynthesizeRequest asks what a retrospective would add to the charter.
type SynthesizeRequest struct {
	binding.Selector
	// Accept names proposals to accept, beside those whose status in the record is accepted.
	Accept []string
	Apply  bool
}

// Synthesized is a record's proposals, and what became of them.
type Synthesized struct {
	Mission   string    `json:"mission_slug"`
	MissionID string    `json:"mission_id"`
	Path      string    `json:"retrospective_path"`
	DryRun    bool      `json:"dry_run"`
	Proposals []Finding `json:"proposals"`
	// Added holds the rules that the charter gained, or would.
	Added []string `json:"added_rules"`
	Next  string   `json:"next_command"`
	fault.Notes
}

// Synthesize puts the accepted proposals in the charter, if asked to apply them.
func Synthesize(s *store.Store, req SynthesizeRequest) (*Synthesized, error) {
	m, err := req.FindMission(s)
	if err != nil {
		return nil, err
	}
	record, file, err := read(m)
	if record == nil {
		return nil, cmp.Or(err, error(fault.InFile(fault.RetrospectiveMissing, file, 0, "is missing").Try(m.Command("retrospect", "create"))))
	}
	r := &Synthesized{Mission: m.Slug, MissionID: m.ID, Path: file, DryRun: !req.Apply, Proposals: record.Proposals}
	apply := []string{"retrospect", "synthesize", "--apply"}
	for _, id := range req.Accept {
		i := slices.IndexFunc(r.Proposals, func(p Finding) bool { return p.ID == id })
		if i < 0 {
			return nil, fault.InFile(fault.ProposalNotFound, file, 0, "has no proposal %q", id).Try(m.Command("retrospect", "synthesize"))
		}
		r.Proposals[i].Status, apply = "accepted", append(apply, "--proposal-id="+id)
	}
	var lessons []string
	for _, p := range r.Proposals {
		if p.Status == "accepted" {
			lessons = append(lessons, cmp.Or(p.Action, p.Summary))
		}
	}
	if r.Added, err = charter.AddLessons(m.RulesRoot(), lessons, r.DryRun); r.DryRun && len(r.Added) > 0 {
		r.Next = m.Command(apply...)
	} else if len(lessons) == 0 && len(r.Proposals) > 0 {
		r.Next = m.Command(append(apply, "--proposal-id="+r.Proposals[0].ID)...)
	}
	return r, err
}
