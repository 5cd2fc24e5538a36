package errands

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/guide"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// ResumeState says whether an earlier attempt to specify a mission has left one to go on with.
type ResumeState string

// The states are those that the specify prompt tells apart.
const (
	NotFound  ResumeState = "not_found"
	Found     ResumeState = "found"
	Finished  ResumeState = "existing"
	Ambiguous ResumeState = "ambiguous"
	Malformed ResumeState = "malformed"
)

// Probed is what there is under a name that is about to be given to a mission.
type Probed struct {
	State          ResumeState `json:"resume_state,omitempty"`
	Problem        string      `json:"problem,omitempty"`
	Candidates     []string    `json:"candidates,omitempty"`
	ID             string      `json:"mission_id,omitempty"`
	Type           string      `json:"mission_type,omitempty"`
	Name           string      `json:"friendly_name,omitempty"`
	PurposeTLDR    string      `json:"purpose_tldr,omitempty"`
	PurposeContext string      `json:"purpose_context,omitempty"`
	Topology       string      `json:"topology,omitempty"`
	IsForRequest   *bool       `json:"pr_bound,omitempty"`
	SpecIsDone     *bool       `json:"spec_committed_and_substantive,omitempty"`
}

// Probe looks for the mission of a name. Finding none, or several, is an answer and no error.
func Probe(s *store.Store, name string) (Probed, error) {
	m, err := s.Find(name)
	switch {
	case fault.Is(err, fault.MissionNotFound):
		return Probed{State: NotFound}, nil
	case fault.Is(err, fault.MissionAmbiguous):
		return Probed{State: Ambiguous, Candidates: fault.From(err).Candidates}, nil
	case fault.Is(err, fault.FileInvalid):
		return Probed{State: Malformed, Problem: err.Error()}, nil
	case err != nil:
		return Probed{}, err
	}
	return describe(m)
}

func describe(m *store.Mission) (Probed, error) {
	content, err := m.Folder.Sources(plan.MetaFile, plan.SpecFile)
	if err != nil {
		return Probed{}, err
	}
	meta, err := plan.ParseMeta(filepath.Join(m.Dir(), plan.MetaFile), m.Slug, content[plan.MetaFile])
	if err != nil {
		return Probed{}, err
	}
	_, tip := m.Home()
	committed, err := m.Store().Repo.ReadFile(tip, path.Join(m.Plan.Dir(), plan.SpecFile))
	if err != nil {
		return Probed{}, err
	}
	documents, err := guide.Prerequisites(m.Store(), binding.Selector{Mission: m.Slug}, false)
	if err != nil {
		return Probed{}, err
	}
	specIsDone := len(committed) > 0 && !slices.Contains(documents.Unwritten, plan.SpecFile)
	found := Probed{
		State: Found, ID: m.ID, Type: meta.Type, Name: meta.Name,
		PurposeTLDR: meta.PurposeTLDR, PurposeContext: meta.PurposeContext, SpecIsDone: &specIsDone,
		Topology: "lanes", IsForRequest: new(m.ViaRequests()),
	}
	if meta.Coordination != "" {
		found.Topology = "coord"
	}
	if m.Finalized && !m.Open() {
		found.State = Finished
	}
	return found, nil
}
