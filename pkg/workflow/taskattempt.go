package workflow

import (
	"path"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/ident"
	"github.com/git-kitty/git-kitty/pkg/internal/lock"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// taskAttempt lets a task command that was cut short be finished by running it again.
// Without it that would make a second task, since two may have one title.
type taskAttempt struct {
	s     *store.Store
	actor status.Actor
	// file keeps the choice. It is "" while the same command is running in another process, which has that file.
	file    string
	release func()
	// chosen is what an earlier attempt had named its work, if there was one.
	chosen taskChoice
}

type taskChoice struct {
	Slug string      `json:"mission_slug"`
	ID   string      `json:"mission_id"`
	Code status.Code `json:"wp_id"`
}

func beginAttempt(s *store.Store, req TaskRequest, actor status.Actor) (*taskAttempt, error) {
	attempt := &taskAttempt{s: s, actor: actor, release: func() {}}
	key := ident.Derive("task", string(actor), s.Home(), string(files.JSON(req)))
	release, taken, err := lock.Try(s.Repo.CommonDir, "task-"+key)
	if err != nil || !taken {
		return attempt, err
	}
	attempt.file, attempt.release = path.Join(places.Starting, key), release

	var earlier taskChoice
	wasCutShort := files.ReadJSON(filepath.Join(s.Repo.CommonDir, attempt.file), &earlier)
	if wasCutShort && ident.Valid(earlier.ID) && plan.ValidSlug(earlier.Slug) {
		attempt.chosen = earlier
	}
	return attempt, nil
}

// choose notes the work's name, before anything is stored under it.
func (a *taskAttempt) choose(name store.Name, code status.Code) error {
	if a.file == "" {
		return nil
	}
	return files.WriteJSON(a.s.Repo.CommonDir, a.file, taskChoice{Slug: name.Slug, ID: name.ID, Code: code})
}

// planned returns the work that an earlier attempt has put on the board, unless somebody has taken it further since.
func (a *taskAttempt) planned(title string) (*store.Mission, *plan.WP) {
	if a.chosen.ID == "" {
		return nil, nil
	}
	m, err := a.s.Read(store.Name{Slug: a.chosen.Slug, ID: a.chosen.ID})
	if err != nil || m.PlanEvent == "" { // it did not get so far
		return nil, nil
	}
	wp := m.Plan.WP(a.chosen.Code)
	if wp == nil || wp.Title != title {
		return nil, nil
	}
	st := m.Of(wp)
	isInHand := st.State == status.Claimed || st.State == status.InProgress
	if st.State == status.Planned || (isInHand && st.Agent == a.actor) {
		return m, wp
	}
	return nil, nil
}

func (a *taskAttempt) finish() error {
	if a.file == "" {
		return nil
	}
	return files.Remove(a.s.Repo.CommonDir, a.file)
}
