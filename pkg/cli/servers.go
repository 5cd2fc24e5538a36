package cli

import (
	"context"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	_ "github.com/git-kitty/git-kitty/pkg/internal/nocerts"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
)

// Servers holds the commands whose libraries are kept out of git-kitty's
// start-up. Where one is nil, its verb runs the program that has it.
type Servers struct {
	Dashboard func(ctx context.Context, dir string, port uint16, ready func(url string)) error
	// ActingDashboard is used in its place, unless that is to be read-only.
	ActingDashboard func(ctx context.Context, dir string, port uint16, ready func(url, actionURL string)) error
	MCP             func(ctx context.Context, dir, version string) error
}

// linkedVerbs have programs that are installed as links to another, which goes by the name that it was started under.
var linkedVerbs = []string{"merge", "reconcile", "upgrade", "mcp"}

// Main is the package's Main for a program that has a server.
func (servers Servers) Main(verb ...string) {
	debug.SetGCPercent(300) // the heap is small, and the process is soon over
	if name := strings.TrimPrefix(filepath.Base(os.Args[0]), "git-kitty-"); slices.Contains(linkedVerbs, name) {
		verb = []string{name}
	}
	s := &session{ctx: context.Background(), stdin: os.Stdin, out: screen.New(os.Stdout), log: screen.New(os.Stderr), servers: servers}
	os.Exit(s.run(slices.Concat(verb, os.Args[1:])))
}

// handOver becomes the program that has the session's verb.
func (s *session) handOver() error { return runExternal(splitVerb(s.args)) }
