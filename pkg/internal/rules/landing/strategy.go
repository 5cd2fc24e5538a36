package landing

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
)

// The strategies by which work lands.
const (
	MergeStrategy  = "merge"
	SquashStrategy = "squash"
	RebaseStrategy = "rebase"
)

// Strategies returns all of them.
func Strategies() []string { return []string{MergeStrategy, SquashStrategy, RebaseStrategy} }

// CheckStrategy refuses a name that is neither a strategy nor empty. help is the command that says more.
func CheckStrategy(name, help string) error {
	if name == "" || slices.Contains(Strategies(), name) {
		return nil
	}
	return fault.New(fault.Usage, "%q is not a strategy; they are merge, squash and rebase", name).Try(help)
}
