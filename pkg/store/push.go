package store

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
)

// refusal is how often the remote has refused to move a ref from one and the same value.
type refusal struct {
	from   git.OID
	times  int
	reason string
}

// mostRefusals is how often a ref is offered. Each server has its own words for a lost race,
// so the next fetch is left to tell: a ref that is refused again, though nobody has moved it, is not wanted.
func mostRefusals(ref string) int {
	switch {
	case isLog(ref): // another clone may have it locked for a while
		return 5
	case strings.HasPrefix(ref, KeepRefs): // that has only one value, and so no races
		return 1
	}
	return 2
}

func isLog(ref string) bool { return strings.HasPrefix(ref, project.MissionRefs) }

func (r *Remote) hasGivenUp(ref string) bool { return r.refusals[ref].times >= mostRefusals(ref) }

// Took reports whether the remote has taken the latest update of a ref.
func (r *Remote) Took(ref string) bool { return r.refusals[ref].times == 0 }

// Push sends updates. It fails with git.ErrRaced if another clone may have got in first, and all that is
// needed is to fetch again. A log that is not wanted is an error, and any other ref only a warning.
func (r *Remote) Push(updates []git.Update) error {
	offered := slices.DeleteFunc(slices.Clone(updates), func(u git.Update) bool { return r.hasGivenUp(u.Ref) })
	var outgoing []git.Update
	for _, u := range offered {
		u.HasNoCode = isLog(u.Ref) || u.Commit == ""
		u.Ref = r.nameThere(u.Ref)
		outgoing = append(outgoing, u)
	}
	refused, err := r.s.Repo.Push(r.Name, outgoing...)
	if err != nil {
		return r.unreachable(err)
	}

	raced, repeats := false, 0
	unwanted := map[string][]string{}
	for _, u := range offered {
		reason := refused[r.nameThere(u.Ref)]
		if err := r.noteAnswer(u.Ref, reason); err != nil {
			return err
		}
		switch {
		case reason == "":
		case !r.hasGivenUp(u.Ref):
			raced, repeats = true, max(repeats, r.refusals[u.Ref].times-1)
		case !isLog(u.Ref):
			unwanted[reason] = append(unwanted[reason], r.nameThere(u.Ref))
		}
	}
	r.warnOf(unwanted)
	if raced {
		time.Sleep(time.Duration(repeats) * 150 * time.Millisecond)
		return git.ErrRaced
	}
	return r.refusedLog()
}

// noteAnswer takes "" for an update that was taken.
func (r *Remote) noteAnswer(ref, reason string) error {
	if reason == "" {
		delete(r.refusals, ref)
		return nil
	}
	fetched, err := r.s.Repo.Ref(r.trackingRef(ref))
	now := refusal{from: fetched, times: 1, reason: reason}
	if earlier := r.refusals[ref]; earlier.from == fetched {
		now.times += earlier.times
	}
	r.refusals[ref] = now
	return err
}

func (r *Remote) warnOf(refsByReason map[string][]string) {
	for _, reason := range slices.Sorted(maps.Keys(refsByReason)) {
		refs := refsByReason[reason]
		which := refs[0]
		if len(refs) > 1 {
			which += fmt.Sprintf(" and %d more", len(refs)-1)
		}
		r.s.Note(fault.Warn(fault.PushRejected, "%s did not take %s: %s", r.Name, which, reason))
	}
}

func (r *Remote) refusedLog() error {
	for _, ref := range slices.Sorted(maps.Keys(r.refusals)) {
		if !isLog(ref) || !r.hasGivenUp(ref) {
			continue
		}
		e := fault.New(fault.PushRejected, "%s refused %s: %s; nothing is lost here", r.Name, r.nameThere(ref), r.refusals[ref].reason)
		e.Message += "\nIf you may not push there, name a remote of your own, as in: git kitty sync REMOTE"
		if r.namespace == places.Refs {
			e.Message += "\nFor a host that takes only branches, set sync.as_branches to true in " + project.ConfigFile
		}
		return e.Try(text.Command("git", "ls-remote", "--", r.Name, r.namespace+"*"))
	}
	return nil
}

// nameThere returns the remote's name for a ref.
func (r *Remote) nameThere(ref string) string {
	if name, isOurs := strings.CutPrefix(ref, places.Refs); isOurs {
		return r.namespace + name
	}
	return ref
}

// trackingRef returns where the value that was last fetched of one of the remote's refs is kept.
func (r *Remote) trackingRef(ref string) string {
	name, isOurs := strings.CutPrefix(ref, places.Refs)
	if !isOurs {
		name = strings.TrimPrefix(ref, "refs/")
	}
	return r.Tracking + name
}
