package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Change is one difference between a plan and the one before it.
type Change struct {
	WP status.Code `json:"wp_id"`
	// Kind is added, removed, renumbered, rescoped, shared, dependencies, subtasks or lane.
	Kind   string `json:"change"`
	Detail string `json:"detail"`
}

// identify settles each work package's id. A stored id holds, unless its file
// is a copy of another's. A file without one continues the previous plan's work
// package if it has that one's name, or its code and title; otherwise it is new.
func (d *Draft) identify(s Setting) {
	previous := cmp.Or(s.Previous, &Plan{})
	taken := map[status.ID]*WP{}
	for _, wp := range d.WPs {
		id := d.origins[wp].file.id()
		if id == "" {
			continue
		}
		rival, old := taken[id], previous.ByID(id)
		switch {
		case rival == nil, old != nil && (old.File == wp.File || old.File != rival.File && old.Code == wp.Code):
			taken[id] = wp
		case old == nil || old.File != rival.File && old.Code != rival.Code:
			d.refuse(fault.DuplicateWP, wp.File, d.origins[wp].file.line("wp_id"), fault.Details{WP: string(wp.Code)},
				"%s has the wp_id of %s; remove that key from the one that is new", wp.Code, rival.Code)
		}
	}
	for _, wp := range d.WPs {
		if taken[wp.ID] == wp {
			continue
		}
		i := slices.IndexFunc(previous.WPs, func(old *WP) bool {
			return taken[old.ID] == nil && (old.File == wp.File || old.Code == wp.Code && old.Title == wp.Title)
		})
		if i >= 0 {
			wp.ID = previous.WPs[i].ID
		} else if s.Previous != nil || taken[wp.ID] != nil {
			wp.ID = s.NewID()
		}
		taken[wp.ID] = wp
	}
}

// rekey returns the board as it will be once the draft is pinned.
func (d *Draft) rekey(b *status.Board) *status.Board {
	next := &status.Board{Standings: map[status.ID]*status.Standing{}, IDs: map[status.Code]status.ID{}}
	for _, wp := range d.WPs {
		key := wp.ID
		if b.IDs == nil {
			key = status.ID(wp.Code)
		}
		next.IDs[wp.Code] = wp.ID
		if s := b.Standings[key]; s != nil {
			next.Standings[wp.ID] = s
		}
	}
	return next
}

func hasWork(s *status.Standing) bool { return s.Active() || s.State == status.Approved }

func (d *Draft) checkDropped(s Setting) {
	if s.Previous == nil {
		return
	}
	for _, old := range s.Previous.WPs {
		if st := s.Board.Of(old.Code); d.ByID(old.ID) == nil && hasWork(st) && len(d.Unreadable) == 0 {
			d.refuse(fault.WPHasWork, old.File, 0, fault.Details{WP: string(old.Code)},
				"%s is %s, and cannot leave the plan until it is canceled; cancel it, or bring back its file with wp_id: %s", old.Code, st.State, old.ID)
			d.problems[len(d.problems)-1].Hint = text.Command("git", "kitty", "move", string(old.Code), "--to", "canceled", "--mission", d.Slug)
		}
	}
}

func changes(previous, next *Plan) []Change {
	if previous == nil {
		return nil
	}
	var all []Change
	for _, wp := range next.WPs {
		old := previous.ByID(wp.ID)
		if old == nil {
			all = append(all, Change{wp.Code, "added", wp.Title})
			continue
		}
		for _, c := range [][3]string{
			{"renumbered", string(old.Code), string(wp.Code)},
			{"rescoped", fmt.Sprint(old.Owned), fmt.Sprint(wp.Owned)},
			{"shared", fmt.Sprint(old.Shared), fmt.Sprint(wp.Shared)},
			{"dependencies", fmt.Sprint(old.Dependencies), fmt.Sprint(wp.Dependencies)},
			{"subtasks", fmt.Sprint(old.Subtasks), fmt.Sprint(wp.Subtasks)},
			{"lane", string(old.Lane), string(wp.Lane)},
		} {
			if c[1] != c[2] {
				all = append(all, Change{wp.Code, c[0], c[1] + " -> " + c[2]})
			}
		}
	}
	for _, old := range previous.WPs {
		if next.ByID(old.ID) == nil {
			all = append(all, Change{old.Code, "removed", old.Title})
		}
	}
	return all
}
