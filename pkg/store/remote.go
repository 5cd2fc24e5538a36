package store

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/ident"
	"github.com/git-kitty/git-kitty/pkg/internal/interrupt"
	"github.com/git-kitty/git-kitty/pkg/internal/lock"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Remote is a git remote that this clone exchanges state with. What was last
// fetched from it is kept under Tracking, and is data until it has been checked.
type Remote struct {
	Name, Tracking string
	// Close lets the clone's next exchange begin.
	Close func()

	s *Store
	// namespace stands for refs/kitty/ on the remote.
	namespace string
	// refusals has the refs that it has not taken, by their names here.
	refusals map[string]refusal
}

// remoteLock lets a clone make one exchange at a time.
const remoteLock = "remote"

// WithinExchange reports whether this process was started by a hook of an exchange that is still under way.
func (s *Store) WithinExchange() bool { return lock.HeldByAncestor(s.Repo.CommonDir, remoteLock) }

// Connect waits for the clone's one exchange at a time. A remote that the user
// typed may be a URL; the config's must be one of the clone's own remotes.
func (s *Store) Connect(typed, configured string) (*Remote, error) {
	config, _ := s.Config() // the caller has read it, and reported what is wrong
	name := typed
	if name == "" {
		name = s.SyncRemote(configured)
	}
	key := text.RefPart(name)
	if !s.Repo.HasRemote(name) {
		if key = ident.Derive(name); !strings.ContainsAny(typed, "/:.") {
			return nil, fault.New(fault.RemoteUnreachable, "this clone has no remote called %q; add it with git remote add, or set sync.remote", name).Try("git remote -v")
		}
	}
	r := &Remote{Name: name, Tracking: places.RemoteRefs + key + "/", s: s, namespace: places.Refs, refusals: map[string]refusal{}}
	if config.Extra.Sync.AsBranches {
		r.namespace = git.BranchRef(places.StateBranches)
	}
	var err error
	if r.Close, err = s.Lock(remoteLock); err != nil {
		return nil, err
	}
	// Of our commands, only the holder of that lock writes these refs.
	_ = fs.WalkDir(os.DirFS(s.Repo.CommonDir), path.Clean(r.Tracking), func(name string, _ fs.DirEntry, _ error) error { // the folder need not exist
		ref, isLock := strings.CutSuffix(name, ".lock")
		if isLock {
			s.Repo.ClearRefLock(ref)
		}
		return nil
	})
	return r, nil
}

func (r *Remote) unreachable(err error) error {
	if !fault.Is(err, fault.GitFailed) {
		return err
	}
	return fault.New(fault.RemoteUnreachable, "%s cannot be reached: %v", r.Name, err).Try(text.Command("git", "ls-remote", "--", r.Name))
}

// Fetch brings in the logs and kept commits of one mission, or with no id of all, and any other refspecs.
func (r *Remote) Fetch(id string, refspecs ...string) error {
	for _, ours := range []string{project.MissionRefs + id + "*", KeepRefs + id + "*"} {
		refspecs = append(refspecs, "+"+r.nameThere(ours)+":"+r.trackingRef(ours))
	}
	return r.unreachable(r.s.Repo.Fetch(r.Name, refspecs...))
}

// Logs returns the commit of each mission's ref, by id, as last fetched.
func (r *Remote) Logs() (map[string]git.OID, error) {
	logs, err := r.s.Repo.Refs(r.Tracking + "missions/")
	maps.DeleteFunc(logs, func(id string, _ git.OID) bool { return !ident.Valid(id) })
	return logs, err
}

// Kept returns the refs under KeepRefs that only the remote has, having taken
// them in, and the updates that would send those that only this clone has.
func (r *Remote) Kept(id string) (received int, outgoing []git.Update, err error) {
	repo := r.s.Repo
	ours, err := repo.Refs(KeepRefs + id)
	theirs, theirErr := repo.Refs(r.Tracking + "keep/" + id)
	for name, commit := range theirs {
		mission, rest, _ := strings.Cut(id+name, "/")
		if ours[name] == "" && ident.Valid(mission) && strings.HasPrefix(rest, string(commit)) && !strings.Contains(rest, "/") {
			repo.ClearRefLock(KeepRefs + id + name)
			received, err = received+1, cmp.Or(err, repo.SetRef(KeepRefs+id+name, commit))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(ours)) {
		if theirs[name] == "" {
			outgoing = append(outgoing, git.Update{Ref: KeepRefs + id + name, Commit: ours[name]})
		}
	}
	return received, outgoing, cmp.Or(err, theirErr)
}

// Retry runs an exchange again for as long as other clones keep getting in first, within reason.
func (r *Remote) Retry(exchange func() error) error {
	const attempts = 40
	for attempt := range attempts {
		if err := exchange(); !errors.Is(err, git.ErrRaced) {
			return err
		}
		if r.s.Repo.Context().Err() != nil {
			return interrupt.Error(r.Name)
		}
		time.Sleep(rand.N(time.Duration(attempt+1) * 10 * time.Millisecond))
	}
	return fault.New(fault.Busy, "%s keeps changing, or one of its refs is locked; nothing is lost here", r.Name).Try(text.Command("git", "kitty", "sync", r.Name))
}

// Joined is what the join of two logs found.
type Joined struct {
	Mission *Mission
	// Received and Unsent count the events that only the remote had, and that only this clone has.
	Received, Unsent int
}

// Join makes a mission's ref hold all events of this clone and of a commit that
// was fetched, which may be "", with the corrections that rivals call for.
func (s *Store) Join(id string, theirs git.OID) (*Joined, error) {
	name, j := Name{ID: id}, &Joined{}
	h, err := s.readHead(id)
	if h != nil {
		name.Slug = h.Slug
	}
	var incoming []*status.Event
	if err == nil && theirs != "" && (h == nil || h.commit != theirs) {
		incoming, err = s.receive(&name, theirs, j)
	}
	if err != nil {
		return nil, err
	}
	j.Mission, err = s.UpdateNamed(name, "", func(tx *Tx) error {
		if tx.Import(); tx.head.commit == theirs && !tx.Behind {
			return nil
		}
		if in, err := s.Repo.Contains(tx.head.commit, theirs); err != nil {
			return err
		} else if !in && theirs != "" {
			fetched := logCopy{name: string(theirs), id: theirs, fetched: append([]*status.Event{}, incoming...)}
			tx.copies = append(tx.copies, fetched)
			tx.joins, tx.imports = theirs, true
			if err := tx.reduce(); err != nil {
				return err
			}
		}
		events, err := tx.Events()
		if incoming == nil && err == nil {
			incoming, err = s.readLog(theirs)
		}
		j.Unsent = len(status.Missing(incoming, events))
		return err
	})
	return j, err
}

// receive checks a fetched commit and returns its events. If they include all of ours, the ref moves to it.
func (s *Store) receive(name *Name, theirs git.OID, j *Joined) ([]*status.Event, error) {
	release, err := s.Lock(name.ID)
	if err != nil {
		return nil, err
	}
	defer release()
	h, err := s.headAt(name.ID, theirs)
	if err != nil {
		return nil, err
	}
	if name.Slug = cmp.Or(name.Slug, h.Slug); name.Slug != h.Slug {
		return nil, fault.New(fault.FileInvalid, "the remote's mission %s is called %q, and ours %q", name.ID, h.Slug, name.Slug)
	}
	ref := project.MissionRefs + name.ID
	ours, err := s.Repo.Ref(ref)
	have, haveErr := s.readLog(ours)
	incoming, incomingErr := s.readLog(theirs)
	ahead, aheadErr := s.Repo.Contains(theirs, ours)
	if err := cmp.Or(err, haveErr, incomingErr, aheadErr); err != nil {
		return nil, err
	}
	if j.Received = len(status.Missing(have, incoming)); ours != "" && !ahead || len(status.Missing(incoming, have)) > 0 {
		return incoming, nil
	}
	s.Repo.ClearRefLock(ref)
	return incoming, s.Repo.SwapRef(ref, ours, theirs)
}

// Claim is Update for a change that takes or gives up work. With sync.online it
// is judged against the remote's log, and holds only once the remote has taken it.
func (s *Store) Claim(m *Mission, actor status.Actor, change func(*Tx) error) (*Mission, error) {
	policy, err := s.Policy(m.Plan.Target)
	if err != nil {
		return nil, err
	}
	if !policy.Sync.Online {
		return s.Update(m, actor, change)
	}
	remote, err := s.Connect("", policy.Sync.Remote)
	if err != nil {
		return nil, offline(err)
	}
	defer remote.Close()
	name := m.Name()
	err = remote.Retry(func() error {
		if err := remote.Fetch(name.ID); err != nil {
			return err
		}
		theirs, err := s.Repo.Ref(remote.Tracking + "missions/" + name.ID)
		_, kept, keptErr := remote.Kept(name.ID)
		if err = cmp.Or(err, keptErr); err == nil && theirs != "" {
			_, err = s.Join(name.ID, theirs)
		}
		if err != nil {
			return err
		}
		m, err = s.update(name, actor, 1, func(tx *Tx) error {
			tx.publish = func(commit git.OID) error {
				if commit == theirs {
					return nil
				}
				return remote.Push(append(kept, git.Update{Ref: project.MissionRefs + name.ID, Commit: commit}))
			}
			return change(tx)
		})
		return err
	})
	return m, offline(err)
}

func offline(err error) error {
	if fault.Is(err, fault.RemoteUnreachable) {
		return fault.New(fault.RemoteUnreachable, "sync.online makes each claim a push, and %v", err).Try(fault.From(err).Hint)
	}
	return err
}
