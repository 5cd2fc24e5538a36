package workflow

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// addToMission writes one more work package's file, and finalizes. If that is refused, the file is taken away again.
func addToMission(s *store.Store, req TaskRequest, attempt *taskAttempt) (*store.Mission, *plan.WP, error) {
	if m, wp := attempt.planned(req.Title); m != nil {
		return m, wp, nil
	}
	m, err := binding.Selector{Mission: req.Mission}.FindMission(s)
	if err != nil {
		return nil, nil, err
	}
	release, err := s.Lock("add-" + m.ID) // two additions must not choose one code
	if err != nil {
		return nil, nil, err
	}
	defer release()
	if m, err = s.Read(m.Name()); err != nil {
		return nil, nil, err
	}

	code, err := writeAddition(m, req, attempt)
	if err != nil {
		return nil, nil, err
	}
	_, failure := Finalize(s, FinalizeRequest{Subject: Subject{Selector: binding.Selector{Mission: m.Slug}, Agent: req.Agent}})
	after, err := s.Read(m.Name())
	if err != nil {
		return nil, nil, err
	}
	if wp := after.Plan.WP(code); wp != nil && after.PlanEvent != "" {
		return after, wp, failure
	}
	name, _ := req.file(code, nil)
	if err := files.Remove(m.Root(), path.Join(plan.Dir(m.Slug), name)); err != nil {
		return nil, nil, err
	}
	refusal := fault.From(failure)
	refusal.Message += "\nThe new work package is not added"
	return nil, nil, refusal.Try(m.Command("topology"))
}

// writeAddition gives the new work package the next code, unless an attempt that was cut short has left its file.
func writeAddition(m *store.Mission, req TaskRequest, attempt *taskAttempt) (status.Code, error) {
	if err := m.NeedFolder(); err != nil {
		return "", err
	}
	var dependencies []status.Code
	if req.After != "" {
		earlier, err := binding.Lookup(m, req.After)
		if err != nil {
			return "", err
		}
		dependencies = append(dependencies, earlier.Code)
	}

	code := nextCode(m)
	leftOver, _ := req.file(attempt.chosen.Code, nil)
	if attempt.chosen.ID == m.ID && files.Exists(filepath.Join(m.Dir(), leftOver)) {
		code = attempt.chosen.Code
	}
	name, content := req.file(code, dependencies)

	drift, err := m.Drift()
	if err != nil {
		return "", err
	}
	drift = slices.DeleteFunc(drift, func(changed string) bool { return changed == name })
	if len(drift) > 0 {
		return "", fault.New(fault.PlanChanged, "the pinned plan of %s differs from %s, and adding to it would pin those edits too; finalize them first", m.Slug, text.List(drift)).
			Try(m.Command("finalize"))
	}
	if err := attempt.choose(m.Name(), code); err != nil {
		return "", err
	}
	_, err = m.Write(name, content)
	return code, err
}

func nextCode(m *store.Mission) status.Code {
	highest := 0
	for _, wp := range m.Plan.WPs {
		number, _ := strconv.Atoi(strings.TrimPrefix(string(wp.Code), "WP")) // a code is WP and digits
		highest = max(highest, number)
	}
	return status.Code(fmt.Sprintf("WP%02d", highest+1))
}
