// Package runs is what a clone's runs leave for other processes to see: that they are
// alive, and what their agents print. There is no server. Each run keeps a file locked, as a merge does its ticket.
package runs

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/lock"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Registry is the runs of the repository with this common directory.
type Registry struct{ CommonDir string }

// Run is one that is alive, or that was killed and has not been cleared up after.
type Run struct {
	// ID sorts by the time at which it began.
	ID          string       `json:"id"`
	Process     int          `json:"pid"`
	Implementer status.Actor `json:"implementer"`
	Reviewer    status.Actor `json:"reviewer"`
	// Lands is set if it lands or submits what is approved.
	Lands    bool      `json:"lands"`
	Missions []Mission `json:"missions"`
}

// Mission names one.
type Mission struct {
	Slug string `json:"slug"`
	ID   string `json:"id"`
}

// Has reports whether the run has taken a mission.
func (r Run) Has(missionID string) bool {
	return slices.ContainsFunc(r.Missions, func(m Mission) bool { return m.ID == missionID })
}

// As returns the agent that has a role.
func (r Run) As(role actor.Role) actor.Actor {
	if role == actor.Reviewer {
		return actor.Actor{Name: r.Reviewer, Named: true, Role: role}
	}
	return actor.Actor{Name: r.Implementer, Named: true, Role: role}
}

// Mark is how an entry begins that every process of the run's agents has in its environment.
func (r Run) Mark() string { return "KITTY_RUN_" + r.ID + "=" }

// The files of a run's folder.
const (
	lockFile    = "lock"
	entryFile   = "run.json"
	stopsFolder = "stop"
)

func (g Registry) path(id, name string) string {
	return filepath.Join(g.CommonDir, places.Runs, id, name)
}

// Enter shows a run to be alive, until leave is called or the process dies.
func (g Registry) Enter(run Run) (leave func(), err error) {
	if err := os.MkdirAll(g.path(run.ID, stopsFolder), 0o777); err != nil {
		return nil, err
	}
	// The lock comes first, so that no entry is ever taken for a dead run's.
	held := flock.New(g.path(run.ID, lockFile), flock.SetPermissions(0o666))
	leave = func() {
		g.Forget(run.ID)
		_ = held.Close() // it goes with the process in any case
	}
	err = held.Lock()
	if err == nil {
		err = g.Update(run)
	}
	if err != nil {
		leave()
		return nil, err
	}
	return leave, nil
}

// Update replaces a run's entry.
func (g Registry) Update(run Run) error {
	return files.WriteJSON(g.CommonDir, path.Join(places.Runs, run.ID, entryFile), run)
}

// Forget removes a run's folder. The entry goes first, so that it is never seen without its lock.
func (g Registry) Forget(id string) {
	_ = os.Remove(g.path(id, entryFile)) // it is tried again with the rest
	_ = os.RemoveAll(g.path(id, ""))     // what stays is a dead run's, and is cleared up again
}

// IsAlive reports whether a run's process is still there.
func (g Registry) IsAlive(id string) bool { return lock.IsHeld(g.path(id, lockFile)) }

// List returns the runs that are alive and those that were killed, oldest first.
func (g Registry) List() (alive, killed []Run) {
	folders, _ := os.ReadDir(filepath.Join(g.CommonDir, places.Runs)) // it is absent until the first run
	for _, folder := range folders {
		var run Run
		isEntered := files.ReadJSON(g.path(folder.Name(), entryFile), &run) && run.ID == folder.Name()
		switch {
		case !isEntered:
		case g.IsAlive(run.ID):
			alive = append(alive, run)
		case files.Exists(g.path(run.ID, entryFile)): // or else it has ended since that was read
			killed = append(killed, run)
		}
	}
	return alive, killed
}

// Supervising returns the one among some runs that has a mission, or nil.
func Supervising(alive []Run, missionID string) *Run {
	i := slices.IndexFunc(alive, func(run Run) bool { return run.Has(missionID) })
	if i < 0 {
		return nil
	}
	return &alive[i]
}

// Everything stands for the whole run, where a request to stop could name a mission or a work package by its id.
const Everything = "everything"

// AskToStop leaves a run a request, which stays until it has been carried out.
func (g Registry) AskToStop(id, what string) error {
	return os.WriteFile(g.stopFile(id, what), nil, 0o666)
}

// StopRequests returns those that a run has not yet carried out.
func (g Registry) StopRequests(id string) []string {
	entries, _ := os.ReadDir(g.path(id, stopsFolder)) // without the folder there are none
	var requests []string
	for _, entry := range entries {
		requests = append(requests, entry.Name())
	}
	return requests
}

// Stopped removes a request that has been carried out.
func (g Registry) Stopped(id, what string) {
	_ = os.Remove(g.stopFile(id, what)) // if it stays, it is carried out again
}

func (g Registry) stopFile(id, what string) string {
	return filepath.Join(g.path(id, stopsFolder), what)
}
