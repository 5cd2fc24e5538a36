package tasks

import (
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/using"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// UseRequest chooses the mission that a checkout's commands are about. With neither field set, it only asks.
type UseRequest struct {
	Mission string
	None    bool
}

// Used is a checkout's choice.
type Used struct {
	// Mission is "" if it has none.
	Mission  string `json:"mission_slug"`
	Checkout string `json:"checkout"`
	fault.Notes
}

// Use carries out a UseRequest in the current checkout.
func Use(s *store.Store, req UseRequest) (*Used, error) {
	here := s.Repo.Here()
	switch {
	case req.None && req.Mission != "":
		return nil, fault.New(fault.Usage, "give a mission or --none, and not both").Try("git kitty help use")
	case here == nil:
		return nil, fault.New(fault.Usage, "use is for a checkout, and this folder is in none").Try("git worktree list")
	case req.Mission != "" && project.IsOurs(here):
		return nil, fault.New(fault.Usage, "%s is one of git kitty's own worktrees, and what it is for is settled; choose in your own checkout", here.Path).
			Try(text.Command("git", "-C", s.Root, "kitty", "use", req.Mission))
	}

	r := &Used{Checkout: here.Path}
	if req.None {
		return r, using.Clear(s.Project, here)
	}
	if req.Mission == "" {
		name, err := using.In(s.Project, here)
		if name != nil {
			r.Mission = name.Slug
		}
		return r, err
	}
	m, err := s.Find(req.Mission)
	if err != nil {
		return nil, err
	}
	r.Mission = m.Slug
	return r, using.Set(s.Project, here, m.Name())
}
