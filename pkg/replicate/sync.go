// Package replicate exchanges missions' logs, kept commits and lane branches
// with other clones, through any git remote.
package replicate

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/ident"
	"github.com/git-kitty/git-kitty/pkg/internal/pulls"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Result says what came and went.
type Result struct {
	Remote string `json:"remote"`
	// Missions lists those in which anything did.
	Missions []*Exchange `json:"missions"`
	// Complete is false if a mission or a lane had to be left out. The warnings say which.
	Complete bool `json:"complete"`
	// Requests is the pull requests that were read back.
	Requests []Request `json:"pull_requests"`
	fault.Notes
}

// Exchange is what came and went for one mission.
type Exchange struct {
	Mission  string   `json:"mission_slug"`
	Received int      `json:"events_received"`
	Sent     int      `json:"events_sent"`
	Fetched  []string `json:"lanes_received"`
	Pushed   []string `json:"lanes_sent"`
	Removed  []string `json:"lanes_removed"`
}

type syncer struct {
	s      *store.Store
	remote *store.Remote
	// exchanges is keyed by mission id, and updates is what this round has to push.
	exchanges map[string]*Exchange
	updates   []git.Update
	// agreed has the tip that both sides will have of a branch, once the remote has taken the updates.
	agreed map[string]git.OID
	// only is the id of the one mission to exchange, or "" for all.
	only string
	// typed is the remote that the user has named, if any.
	typed string
	// withRequests has the missions whose pull requests are to be read, by id, and requests what became of those.
	withRequests map[string]store.Name
	requests     []Request
	// refreshed marks the targets that have been fetched.
	refreshed map[string]bool
	// leftOut is set once a mission or a lane could not be exchanged.
	leftOut bool
}

// Sync exchanges state with a remote; "" is the config's. It also reads back what has become
// of the pull requests that submit has made. It leaves the target branches to git pull and git push.
func Sync(s *store.Store, remote string) (*Result, error) {
	y := newSyncer(s, remote)
	// Our own push runs the pre-push hook, and that may be a sync.
	if s.WithinExchange() || pulls.IsNested(s) {
		s.Note(fault.Warn(fault.Busy, "this sync was started by a hook of an exchange that is under way, and leaves the work to that one"))
		config, err := s.Config()
		return &Result{Remote: cmp.Or(remote, config.Sync.Remote)}, err
	}
	refusal := y.run()
	if refusal != nil && !fault.Is(refusal, fault.PushRejected) {
		return nil, refusal
	}
	hasRecorded, failure := y.readRequests()
	if refusal != nil { // somebody who may only read the remote has still heard of the requests
		return nil, refusal
	}
	if hasRecorded && !fault.Is(failure, fault.Interrupted) {
		if err := y.run(); err != nil {
			return nil, err
		}
	}
	return y.result(), failure
}

// SyncMission exchanges one mission's log and branches with the config's remote, and asks no forge.
func SyncMission(m *store.Mission) error {
	y := newSyncer(m.Store(), "")
	y.only = m.ID
	return y.run()
}

func newSyncer(s *store.Store, remote string) *syncer {
	return &syncer{s: s, typed: remote, exchanges: map[string]*Exchange{}, withRequests: map[string]store.Name{}, refreshed: map[string]bool{}}
}

func (y *syncer) run() error {
	config, err := y.s.Config()
	if err != nil {
		return err
	}
	if y.remote, err = y.s.Connect(y.typed, config.Sync.Remote); err != nil {
		return err
	}
	defer y.remote.Close()
	return y.remote.Retry(y.round)
}

func (y *syncer) result() *Result {
	r := &Result{Remote: y.remote.Name, Complete: !y.leftOut, Requests: y.requests}
	for _, id := range slices.Sorted(maps.Keys(y.exchanges)) {
		x := y.exchanges[id]
		if x.Received+x.Sent+len(x.Fetched)+len(x.Pushed)+len(x.Removed) > 0 {
			r.Missions = append(r.Missions, x)
		}
	}
	return r
}

func (y *syncer) round() error {
	y.updates, y.agreed = nil, map[string]git.OID{}
	if err := y.remote.Fetch(y.only, "+"+git.BranchRef(plan.BranchPrefix)+"*:"+y.theirLanes()+plan.BranchPrefix+"*"); err != nil {
		return err
	}
	theirs, err := y.remote.Logs()
	ours, oursErr := y.s.Repo.Refs(project.MissionRefs)
	_, _, keptErr := y.remote.Kept(y.only)
	if err := cmp.Or(err, oursErr, keptErr); err != nil {
		return err
	}
	all := maps.Clone(ours)
	maps.Copy(all, theirs)
	for _, id := range slices.Sorted(maps.Keys(all)) {
		if !ident.Valid(id) || !strings.HasPrefix(id, y.only) || y.s.IsOtherProjects(id, all[id]) {
			continue
		}
		err := y.exchange(id, ours[id], theirs[id])
		if err == nil {
			continue
		}
		if endsRound(err) {
			return err
		}
		y.leftOut = true
		y.s.Note(fault.Warn(fault.MissionUnreadable, "the mission %s is not exchanged: %v", id, err))
	}
	return y.push()
}

// push sends what the round has gathered, and notes what the remote has taken.
func (y *syncer) push() error {
	_, kept, err := y.remote.Kept(y.only)
	if err != nil {
		return err
	}
	failure := y.remote.Push(append(kept, y.updates...))
	gotNoAnswer := failure != nil && !errors.Is(failure, git.ErrRaced) && !fault.Is(failure, fault.PushRejected)
	if gotNoAnswer {
		return failure
	}
	isRefused := func(branch string) bool { return !y.remote.Took(git.BranchRef(branch)) }
	for branch, tip := range y.agreed {
		if isRefused(branch) {
			continue
		}
		if err := y.s.Repo.SetRef(y.agreedRef(branch), tip); err != nil {
			return err
		}
	}
	if failure != nil {
		return failure
	}
	for _, x := range y.exchanges {
		x.Pushed = slices.DeleteFunc(x.Pushed, isRefused)
		x.Removed = slices.DeleteFunc(x.Removed, isRefused)
	}
	lacksWork := func(u git.Update) bool { return u.Commit != "" && !y.remote.Took(u.Ref) }
	y.leftOut = y.leftOut || slices.ContainsFunc(append(kept, y.updates...), lacksWork)
	return nil
}

// agreedRef has the tip that both sides had of a branch at the last sync.
func (y *syncer) agreedRef(branch string) string { return y.remote.Tracking + "agreed/" + branch }

// endsRound tells a failure that is not about one mission from one that is.
func endsRound(err error) bool {
	general := []fault.Code{fault.DiskFull, fault.NotWritable, fault.Busy, fault.Interrupted}
	return errors.Is(err, git.ErrRaced) || slices.Contains(general, fault.From(err).Code)
}

func (y *syncer) exchange(id string, ours, theirs git.OID) error {
	var before *store.Mission
	if ours != "" {
		var err error
		if before, err = y.s.Find(id); err == nil {
			err = y.label(before)
		}
		if err != nil {
			return err
		}
	}
	joined, err := y.s.Join(id, theirs)
	if err != nil {
		return err
	}
	m, err := y.withFreshTarget(joined)
	if err != nil {
		return err
	}
	if y.exchanges[id] == nil {
		y.exchanges[id] = &Exchange{Mission: m.Slug}
	}
	x := y.exchanges[id]
	if x.Received += joined.Received; m.Ref() != theirs {
		y.updates, x.Sent = append(y.updates, git.Update{Ref: project.MissionRefs + id, Commit: m.Ref()}), joined.Unsent
	}
	if joined.Received > 0 {
		if err := cmp.Or(y.tellLosers(before, m), y.lookForLandings(m)); err != nil {
			return err
		}
		rivals, _ := situation.RivalGrants(m) // if that cannot be told, doctor will say why
		for _, rival := range rivals {
			y.s.Note(fault.Warn(rival.Code, "%s: %s", rival.Message, rival.Hint))
		}
	}
	if err := y.exchangeDocuments(m, x); err != nil {
		return err
	}
	if m, err = y.noteRequests(m); err != nil {
		return err
	}
	return y.exchangeLanes(m, x)
}

// tellLosers warns of what this clone had on record, and no longer holds.
func (y *syncer) tellLosers(before, m *store.Mission) error {
	events, err := m.Events()
	if before == nil || err != nil {
		return err
	}
	void := status.Voided(events)
	for _, wp := range before.Plan.WPs {
		was, now := before.Of(wp), m.Board.Standings[wp.ID]
		switch {
		case m.Plan.ByID(wp.ID) == nil && was.StartedAt != "":
			y.s.Note(fault.Warn(fault.PlanChanged, "a later plan of %s has dropped %s, whose commits are kept", m.Slug, wp.Code))
		case now == nil:
		case void[was.Claim]:
			y.s.Note(fault.Warn(fault.ClaimLost, "%s has lost %s of %s: the claim of %s in another clone holds, and it is %s", was.Agent, wp.Code, m.Slug, cmp.Or(now.Agent, now.Actor), now.State))
		case void[was.EventID] && was.State != now.State:
			y.s.Note(fault.Warn(fault.MoveOverruled, "%s moved %s of %s to %s, but what %s did in another clone holds: it is %s", was.Actor, wp.Code, m.Slug, was.State, now.Actor, now.State))
		}
	}
	return nil
}

// lookForLandings fetches the target if work is done that this clone cannot see in it, so that it does not seem lost.
func (y *syncer) lookForLandings(m *store.Mission) error {
	upstream, err := y.s.Repo.Upstream(m.Plan.Target)
	for _, wp := range m.Plan.WPs {
		if verdict, _ := landed.Of(m, wp); verdict.State != landing.Lost { // if that cannot be told, the board will say why
			continue
		}
		if upstream.Remote == y.remote.Name {
			_, fetchErr := y.s.Repo.Refreshed(upstream)
			if fault.Is(fetchErr, fault.Interrupted) { // the warning below covers any other failure
				return fetchErr
			}
		}
		y.s.Note(fault.Warn(fault.LandingLost, "work of %s has landed in another clone; once that has pushed %s, get it with: %s", m.Slug, m.Plan.Target, text.Command("git", "pull")))
		break
	}
	return err
}
