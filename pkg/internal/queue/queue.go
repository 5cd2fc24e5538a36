// Package queue is where a clone's merges wait for each other. There is no server: each has
// a ticket, which is a file that it keeps locked, and so a ticket dies with its process.
// Whoever has the merge lock may serve the others, and leaves each an answer.
package queue

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/lock"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
)

// Entry is a merge that is running or waiting.
type Entry struct {
	// ID sorts by the time of arrival.
	ID string `json:"-"`
	// Mission is "" for a request about all of them, and WPs is empty unless it names some.
	Mission string   `json:"mission_slug"`
	WPs     []string `json:"wp_ids"`
	Agent   string   `json:"agent"`
	// Wish is what another merge needs to serve this one. Without one, it must be left to itself.
	Wish json.RawMessage `json:"wish,omitempty"`
	// Activity is nil unless it has the merge lock.
	Activity *Activity `json:"-"`
}

// Activity is what the merge that has the lock is doing.
type Activity struct {
	// Serving is the tickets that it has taken, beside its own.
	Serving []string `json:"serving"`
	Testing []Work   `json:"testing"`
	// Plain is set if it works in the worktree where a merge stops for a person.
	Plain bool `json:"plain"`
}

// Work names a work package.
type Work struct {
	Mission string `json:"mission_slug"`
	WP      string `json:"wp_id"`
}

// A ticket's files are named by its id, and one of these.
const (
	lockFile     = ".lock"
	entryFile    = ".entry"
	activityFile = ".activity"
	answerFile   = ".answer"
)

// Queue is that of the repository with this common directory.
type Queue struct{ CommonDir string }

func (q Queue) path(id, kind string) string { return filepath.Join(q.CommonDir, places.Queue, id+kind) }

func (q Queue) write(id, kind string, value any) error {
	return files.WriteJSON(q.CommonDir, path.Join(places.Queue, id+kind), value)
}

// Ticket is a process's own place in the queue.
type Ticket struct {
	ID    string
	queue Queue
	lock  *flock.Flock
}

// Join takes a place at the end.
func (q Queue) Join(entry Entry) (*Ticket, error) {
	id := fmt.Sprintf("%020d-%s", time.Now().UnixNano(), rand.Text()[:8])
	t := &Ticket{ID: id, queue: q, lock: flock.New(q.path(id, lockFile), flock.SetPermissions(0o666))}
	if err := os.MkdirAll(filepath.Dir(t.lock.Path()), 0o777); err != nil {
		return nil, err
	}
	// The lock comes first, so that no entry is ever seen without it.
	err := t.lock.Lock()
	if err == nil {
		err = q.write(id, entryFile, entry)
	}
	if err != nil {
		t.Leave()
		return nil, err
	}
	return t, nil
}

// Leave gives the place up.
func (t *Ticket) Leave() {
	t.queue.remove(t.ID)
	_ = t.lock.Close() // it goes with the process in any case
}

func (q Queue) remove(id string) {
	for _, kind := range []string{entryFile, activityFile, answerFile, lockFile} {
		_ = os.Remove(q.path(id, kind)) // what stays belongs to a dead ticket, which counts for nothing
	}
}

// Answered fills in what another merge has made of this one, and reports whether there is any such thing.
func (t *Ticket) Answered(answer any) bool {
	return files.ReadJSON(t.queue.path(t.ID, answerFile), answer)
}

// Show says what the holder of the merge lock is doing.
func (t *Ticket) Show(activity Activity) error { return t.queue.write(t.ID, activityFile, activity) }

// Answer leaves a merge its result.
func (q Queue) Answer(id string, answer any) error { return q.write(id, answerFile, answer) }

// IsAlive reports whether a ticket's merge is still there.
func (q Queue) IsAlive(id string) bool { return lock.IsHeld(q.path(id, lockFile)) }

// Entries returns the merges that are alive and have no answer yet, in the order of their arrival.
func (q Queue) Entries() []Entry {
	var entries []Entry
	for _, id := range q.ids() {
		entry := Entry{ID: id}
		if !files.ReadJSON(q.path(id, entryFile), &entry) || !q.IsAlive(id) || files.Exists(q.path(id, answerFile)) {
			continue
		}
		files.ReadJSON(q.path(id, activityFile), &entry.Activity)
		entries = append(entries, entry)
	}
	return entries
}

// Sweep removes the tickets of merges that have died.
func (q Queue) Sweep() {
	for _, id := range q.ids() {
		hasJoined := files.Exists(q.path(id, entryFile)) || files.Exists(q.path(id, answerFile))
		if hasJoined && !q.IsAlive(id) {
			q.remove(id)
		}
	}
}

func (q Queue) ids() []string {
	names, _ := os.ReadDir(filepath.Join(q.CommonDir, places.Queue)) // it is absent until the first merge
	var ids []string
	for _, name := range names {
		id, _, _ := strings.Cut(name.Name(), ".")
		ids = append(ids, id)
	}
	return slices.Compact(ids)
}

// Split returns the merge that has the lock, if one has, and those that it has not taken.
func Split(entries []Entry) (leader *Entry, waiting []Entry) {
	var serving []string
	if i := slices.IndexFunc(entries, func(e Entry) bool { return e.Activity != nil }); i >= 0 {
		leader = &entries[i]
		serving = append(slices.Clone(leader.Activity.Serving), leader.ID)
	}
	return leader, slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return slices.Contains(serving, e.ID) })
}
