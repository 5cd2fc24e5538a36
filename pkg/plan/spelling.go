package plan

import (
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/yamldoc"
)

// meaningfulKeys are those whose absence silently changes a plan.
var meaningfulKeys = []string{"dependencies", "owned_files", "shared_files", "subtasks", "requirement_refs", "execution_mode"}

// checkSpelling warns of a key that looks like one which the file lacks. Any other key is the user's own.
func (d *Draft) checkSpelling(f *wpFile) {
	if f.keys == nil {
		return
	}
	for pair := range slices.Chunk(f.keys.Content, 2) {
		key := pair[0]
		meant := text.Nearest(key.Value, meaningfulKeys)
		if strings.HasPrefix(key.Value, "depend") {
			meant = "dependencies"
		}
		if meant != "" && yamldoc.Get(f.keys, meant) == nil {
			d.warn(fault.KeyIgnored, f.name, key.Line, "the key %s has no effect; did you mean %s?", key.Value, meant)
		}
	}
}
