package merge

import (
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Automatic is a file that both a work package and others had changed, and that a rule put together.
type Automatic struct {
	WP   status.Code `json:"wp_id"`
	Path string      `json:"path"`
	Rule string      `json:"rule" jsonschema:"structure, union or command"`
}

func automaticOf(code status.Code, files []record.RuledFile) []Automatic {
	var all []Automatic
	for _, file := range files {
		all = append(all, Automatic{WP: code, Path: file.Path, Rule: string(file.Rule)})
	}
	return all
}

// recordAutomatic puts what the rules have merged on the record, and in the journal for the result.
func (g *merger) recordAutomatic(tx *store.Tx, items []*item) {
	g.j.Automatic = nil
	for _, it := range items {
		if len(it.automatic) == 0 {
			continue
		}
		e := record.MergedByRule.New(record.NewAutomatic(string(it.landing.Commit), it.automatic))
		e.Code, e.WP = it.wp.Code, it.wp.ID
		tx.Add(e)
		g.j.Automatic = append(g.j.Automatic, automaticOf(it.wp.Code, it.automatic)...)
	}
}
