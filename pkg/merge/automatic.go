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

func recordAutomatic(tx *store.Tx, items []*item) {
	for _, it := range items {
		if len(it.automatic) > 0 {
			e := record.MergedByRule.New(record.NewAutomatic(string(it.landing.Commit), it.automatic))
			e.Code, e.WP = it.wp.Code, it.wp.ID
			tx.Add(e)
		}
	}
}

func (r *Result) noteAutomatic(items []*item) {
	for _, it := range items {
		r.Automatic = append(r.Automatic, automaticOf(it.wp.Code, it.automatic)...)
	}
}
