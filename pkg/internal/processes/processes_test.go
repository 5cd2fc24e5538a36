package processes

import (
	"strings"
	"testing"
)

func TestWhichCommandsTakeGitLocks(t *testing.T) {
	for line, want := range map[string]bool{
		"git commit -a":                       true,
		"/usr/bin/git -c gc.auto=0 merge abc": true,
		"git -C log commit":                   true,
		"git-receive-pack .":                  true,
		"git --no-pager log":                  false,
		"git cat-file --batch":                false,
		"git kitty run":                       false,
		"/usr/local/bin/git-kitty-dashboard":  false,
		"vim git":                             false,
		"":                                    false,
	} {
		if got := takesGitLocks(strings.Fields(line)); got != want {
			t.Errorf("%q: got %v, want %v", line, got, want)
		}
	}
}
