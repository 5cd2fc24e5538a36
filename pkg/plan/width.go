package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/status"
)

// Width says how much of a plan's remaining work can go on at once.
type Width struct {
	// Rounds is the least number that the work takes, with an agent for all that is ready.
	Rounds int `json:"least_rounds"`
	// Widest is the most work packages in one of those rounds.
	Widest       int           `json:"widest_round"`
	CriticalPath []status.Code `json:"critical_path"`
	// Bottlenecks is the files that force the most order, worst first.
	Bottlenecks []Bottleneck `json:"bottlenecks"`
}

// Bottleneck is a path or a pattern that work packages own in turn.
type Bottleneck struct {
	Path string        `json:"path"`
	WPs  []status.Code `json:"wp_ids"`
}

const mostBottlenecks = 5

func (l *layout) width(p *Plan, b *status.Board) Width {
	w := Width{CriticalPath: Codes(p.CriticalPath(b))}
	w.Rounds = len(w.CriticalPath)
	round, size := p.depths(b), map[int]int{}
	inTurn := map[string]map[status.Code]bool{}
	for _, wp := range p.Unfinished(b) {
		for _, dep := range p.Needs(wp) {
			if round[dep] == 0 { // it is finished
				continue
			}
			for o := range l.overlaps(dep, wp) {
				if inTurn[o.Subject] == nil {
					inTurn[o.Subject] = map[status.Code]bool{}
				}
				inTurn[o.Subject][dep.Code] = true
				inTurn[o.Subject][wp.Code] = true
			}
		}
		size[round[wp]]++
		w.Widest = max(w.Widest, size[round[wp]])
	}
	for path, codes := range inTurn {
		w.Bottlenecks = append(w.Bottlenecks, Bottleneck{Path: path, WPs: slices.SortedFunc(maps.Keys(codes), status.Code.Compare)})
	}
	slices.SortFunc(w.Bottlenecks, func(x, y Bottleneck) int {
		return cmp.Or(cmp.Compare(len(y.WPs), len(x.WPs)), cmp.Compare(x.Path, y.Path))
	})
	w.Bottlenecks = w.Bottlenecks[:min(len(w.Bottlenecks), mostBottlenecks)]
	return w
}
