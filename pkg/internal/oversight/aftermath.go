// Package oversight deals with runs from outside: it shows their agents' output, stops them, and clears up after them.
package oversight

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/lock"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/transcript"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/usage"
	"github.com/git-kitty/git-kitty/pkg/internal/runs"
	"github.com/git-kitty/git-kitty/pkg/internal/shell"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// LockName is that of the lock which a run holds on each of its missions.
func LockName(missionID string) string { return "run-" + missionID }

func registryOf(s *store.Store) runs.Registry { return runs.Registry{CommonDir: s.Repo.CommonDir} }

func nameOf(m runs.Mission) store.Name { return store.Name{Slug: m.Slug, ID: m.ID} }

// CloseTurn reads what an agent has printed, and puts what it used on the record.
func CloseTurn(s *store.Store, turn runs.Turn, ended time.Time) (transcript.Summary, usage.Usage, error) {
	registry := registryOf(s)
	tail := registry.Tail(turn)
	if err := tail.More(true, func(string) {}); err != nil {
		return tail.Summary, usage.Usage{}, err
	}
	said := tail.Summary
	spent := said.Spent(turn.Format, turn.Reported)
	spent.Seconds = max(ended.Sub(turn.Began), time.Millisecond).Round(time.Millisecond).Seconds()
	if err := recordTurn(s, turn, spent); err != nil {
		return said, spent, err
	}
	turn.Ended = ended
	turn.Conversation = cmp.Or(said.Conversation, turn.Conversation)
	if said.Usage.Tokens() > 0 {
		turn.Reported = said.Usage
	}
	return said, spent, registry.Note(turn)
}

func recordTurn(s *store.Store, turn runs.Turn, spent usage.Usage) error {
	ran := record.Turn{
		ID:     turn.Log,
		Role:   turn.Role,
		Round:  turn.Round,
		Preset: turn.Preset,
		Usage:  spent,
		Note:   fmt.Sprintf("%s, round %d: %s", turn.Role, turn.Round, spent),
	}
	_, err := s.UpdateNamed(nameOf(turn.Mission), turn.Agent, func(tx *store.Tx) error {
		isRecorded := slices.ContainsFunc(record.AgentRan.In(tx), func(e record.Entry[record.Turn]) bool { return e.Value.ID == ran.ID })
		if !isRecorded {
			e := record.AgentRan.New(ran)
			e.Code, e.WP = turn.WP, turn.WPID
			tx.Add(e)
		}
		return nil
	})
	return err
}

// LetGo ends a run's claim on a work package, if it has one. The work stays in its lane, and a block stays too.
func LetGo(m *store.Mission, wp *plan.WP, holder actor.Actor, why string) error {
	st := m.Of(wp)
	if !holder.Holds(st) || !actor.HasLiveClaim(st) {
		return nil
	}
	if st.State != status.Blocked {
		sub := workflow.Subject{Selector: binding.Selector{Mission: m.Slug, WP: string(wp.ID)}, Agent: string(holder.Name)}
		_, err := workflow.Release(m.Store(), sub, why, false)
		return err
	}
	_, err := m.Store().Claim(m, holder.Name, func(tx *store.Tx) error {
		current, err := tx.Current(wp)
		if err == nil && holder.Holds(tx.Of(current)) {
			tx.Annotate(current, status.Delta{ReleaseClaim: true, Note: why})
		}
		return err
	})
	return err
}

// LetAllGo is LetGo for a whole mission.
func LetAllGo(s *store.Store, name store.Name, holder actor.Actor, why string) error {
	m, err := s.Read(name)
	if err != nil {
		return err
	}
	var failures []error
	for _, wp := range m.Plan.WPs {
		failures = append(failures, LetGo(m, wp, holder, why))
	}
	return errors.Join(failures...)
}

// Sweep clears up after each run that was killed, as it would have itself, and returns those.
func Sweep(s *store.Store) []runs.Run {
	registry := registryOf(s)
	_, killed := registry.List()
	for _, run := range killed {
		shell.EndMarked(run.Mark())
		for _, m := range run.Missions {
			err := sweepMission(s, run, m)
			if err != nil && !fault.Is(err, fault.MissionNotFound) {
				s.Note(fault.Warn(fault.From(err).Code, "a run that was killed may still have claims in %s: %v", m.Slug, err))
			}
		}
		registry.Forget(run.ID)
	}
	return killed
}

func sweepMission(s *store.Store, run runs.Run, m runs.Mission) error {
	release, isFree, err := lock.Try(s.Repo.CommonDir, LockName(m.ID))
	if err != nil || !isFree { // another run has carried on already
		return err
	}
	defer release()
	registry := registryOf(s)
	for _, turn := range registry.AllTurns(m.ID) {
		if turn.Run != run.ID || !turn.Ended.IsZero() {
			continue
		}
		if _, _, err := CloseTurn(s, turn, registry.LastOutput(turn)); err != nil {
			return err
		}
	}
	return LetAllGo(s, nameOf(m), run.As(actor.Implementer), "its run was killed")
}
