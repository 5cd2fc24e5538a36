package cli

import (
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/tasks"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type diffCmd struct{ nameArgument }

func (*diffCmd) Help() string {
	return `Shows what the work has changed, without what it has taken in from the target or from other work. While it is in
progress, that includes its uncommitted files. Flags after the name, and paths after --, go to git diff.

  git kitty diff fix-the-login --stat`
}

// rearrange keeps our own flags and the name, and puts the rest aside for git.
func (*diffCmd) rearrange(s *session, args []string) (own []string) {
	takesValue := valueFlags(new(diffCmd))
	const mostWords = 2 // the verb and the name
	words := 0
	for i := 0; i < len(args); i++ {
		word := args[i]
		flag, _, _ := strings.Cut(word, "=")
		switch {
		case word == "--":
			s.command = append(s.command, args[i:]...)
			return own
		case slices.Contains(takesValue, word) && i+1 < len(args):
			own = append(own, word, args[i+1])
			i++
		case slices.Contains(takesValue, flag), word == "--json", word == "--help", word == "-h":
			own = append(own, word)
		case !strings.HasPrefix(word, "-") && words < mostWords:
			own = append(own, word)
			words++
		default:
			s.command = append(s.command, word)
		}
	}
	return own
}

func (c *diffCmd) run(s *session, st *store.Store) (*tasks.Difference, error) {
	selector := c.subject().Selector
	if s.json && len(s.command) > 0 {
		return nil, fault.New(fault.Usage, "--json gives the whole change, so it takes nothing for git diff, such as %s", s.command[0]).Try("git kitty help diff")
	}
	if s.json {
		return tasks.Diff(st, selector)
	}
	d, err := tasks.Compare(st, selector)
	if err != nil {
		return nil, err
	}
	s.log.Warn(st.Noted())
	return nil, git.BecomeDiff(d.Base, d.Commit, s.command)
}

func (c *diffCmd) action() action { return inProject(c.run, nil) }
