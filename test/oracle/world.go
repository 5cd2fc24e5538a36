package oracle

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

const (
	target = "main"
	// sharedFile and unionFile may be changed by every work package with a lane. The latter merges by union.
	sharedFile     = "shared.txt"
	unionFile      = "CHANGELOG.md"
	remoteFolder   = "origin.git"
	teammateFolder = "teammate"

	reviewer = "r1"
	person   = "pat"
)

var (
	agents     = []string{"a1", "a2", "a3"}
	strategies = []string{"merge", "squash", "rebase"}
)

// world is one repository with a mission, and all that is known about it.
type world struct {
	record
	repo    sandbox.Repo
	mission string
	works   []*work
	// hasTests is set if the project has a test command, which fails on the poison.
	hasTests bool
	// planCommit is where the target stood when the story began. Nobody resets it to before that.
	planCommit string
	// peoplesCommits is those that people made on the target.
	peoplesCommits []string

	// random belongs to the step that is being played.
	random *rand.Rand
	// killAt, unless it is 0, is the write at which each command of this step dies.
	killAt int
	// careful is set once the story is over, and everybody only tries to finish.
	careful bool
	// depth counts the hints that are being followed, each printed by the one before.
	depth int
	// hoursAhead is how far the clock was last put forward, to make a claim stale.
	hoursAhead int
	// conflict is the refusal on which a merge has stopped, if it has.
	conflict *reply

	// seen is nil when something may have changed since it was observed.
	seen    *observation
	commits map[string]marks

	outcome
}

// newWorld makes a project with a remote, and a mission of five work packages:
// two that stand alone, one that needs another's lane, one that shares another's
// lane, and planning work.
func newWorld(r sandbox.Repo, seed int) *world {
	w := &world{
		repo:     r,
		hasTests: seed%7%2 == 0,
		commits:  map[string]marks{},
		record: record{
			written:    map[string]string{},
			everLanded: marks{},
			overruled:  marks{},
			revertedBy: map[string]string{},
		},
	}
	w.addWork("WP01", "src/wp01")
	w.addWork("WP02", "src/wp02")
	w.addWork("WP03", "src/wp03")
	w.addWork("WP04", "src/wp04", "src/wp02")
	w.addWork("WP05", "docs/wp05").planning = true

	r.Write(sharedFile, startingText)
	r.Write(".gitignore", "*.log\n")
	r.Write(unionFile, "# Changes\n")
	config := fmt.Sprintf("merge:\n  strategy: %s\n  resolve: {%s: union}\n", strategies[seed%len(strategies)], unionFile)
	if w.hasTests {
		config += fmt.Sprintf("  test_command: %q\n", testCommand())
	}
	config += fmt.Sprintf("review: {independent: %t}\n", seed%2 == 1)
	// Files are shared by each work package, or by the whole project.
	shares := fmt.Sprintf(" ~%s ~%s", sharedFile, unionFile)
	if seed%5 == 1 || seed%5 == 3 {
		shares = ""
		config += fmt.Sprintf("ownership: {shared: [%s, %s]}\n", sharedFile, unionFile)
	}
	r.Write(".kittify/config.yaml", config)
	r.Git("init", "-q", "--template=")
	r.Project()

	third := "WP03 src/wp03/** <WP01"
	if seed%4 == 0 {
		third += " <WP05"
	}
	m := r.Draft("m", "WP01 src/wp01/**"+shares, "WP02 src/wp02/**"+shares, third+shares, "WP04 src/wp04/** src/wp02/** <WP02"+shares)
	m.Write(filepath.Join(m.Folder(), "tasks", "WP05.md"),
		"---\nwork_package_id: WP05\ntitle: Notes\nexecution_mode: planning_artifact\nowned_files: [docs/wp05/**]\n---\n")
	m.Must("finalize")
	w.mission = m.Slug
	w.planCommit = r.Git("rev-parse", target)

	r.Git("init", "-q", "--bare", "--template=", "../"+remoteFolder)
	r.Git("remote", "add", "origin", r.Path("../"+remoteFolder))
	r.Git("push", "-q", "-u", "origin", target)
	w.readBoard()
	return w
}

func (w *world) addWork(code string, folders ...string) *work {
	wp := &work{
		code:    code,
		folders: folders,
		own:     marks{},
		changes: map[string]marks{},
		shown:   map[string]string{},
		diffs:   map[string]marks{},

		resolved:         marks{},
		resolutionsShown: map[string]marks{},
	}
	w.works = append(w.works, wp)
	w.repo.Write(folders[0]+"/base.txt", startingText)
	return wp
}

func (w *world) work(code string) *work {
	i := slices.IndexFunc(w.works, func(wp *work) bool { return wp.code == code })
	if i < 0 {
		return nil
	}
	return w.works[i]
}

// lane returns where a work package is worked on.
func (w *world) lane(wp *work) sandbox.Repo { return w.repo.In(wp.card.Workspace) }

// git runs git as an agent or a person does, and reports whether it succeeded.
func (w *world) git(in sandbox.Repo, args ...string) bool {
	w.seen = nil
	result := in.Run("git", args...)
	w.tell("  %s$ git %s: exit %d", filepath.Base(in.Dir), strings.Join(args, " "), result.Exit)
	return result.Exit == 0
}

// gitOrAbort runs a command such as rebase, and gives it up if it stops.
func (w *world) gitOrAbort(in sandbox.Repo, command string, args ...string) bool {
	if w.git(in, append([]string{command}, args...)...) {
		return true
	}
	w.git(in, command, "--abort")
	return false
}

// startingText has two places for marks, far enough apart to merge without a conflict.
const startingText = "top\n1\n2\n3\n4\n5\nbottom\n"

// write adds a mark to the first or the last line of a file, which it makes if need be.
// In unionFile the mark gets a new line at the end. It returns the mark.
func (w *world) write(in sandbox.Repo, wp *work, file string) string {
	w.seen = nil
	mark := w.newMark(wp, file)
	old, err := os.ReadFile(in.Path(file))
	if err != nil {
		old = []byte("the file " + file + "\n")
	}
	lines := strings.Split(strings.TrimSuffix(string(old), "\n"), "\n")
	n := pick(w, 0, len(lines)-1)
	if file == unionFile {
		n = len(lines)
		lines = append(lines, "-")
	}
	lines[n] += " " + mark
	in.Write(file, strings.Join(lines, "\n")+"\n")
	w.tell("  %s: writes %s on line %d of %s", filepath.Base(in.Dir), mark, n+1, file)
	return mark
}

// commit writes a mark and commits that file alone.
func (w *world) commit(in sandbox.Repo, wp *work, file string, flags ...string) bool {
	w.write(in, wp, file)
	in.Run("git", "add", "--", file)
	return w.git(in, slices.Concat([]string{"commit", "-q", "-m", fmt.Sprint("Change ", len(w.written))}, flags, []string{"--", file})...)
}

// newFile returns a name that no file has had.
func (w *world) newFile(folder, extension string) string {
	return filepath.Join(folder, fmt.Sprint("file", len(w.written)+1, extension))
}

func (w *world) oneIn(n int) bool { return w.random.IntN(n) == 0 }

func pick[T any](w *world, choices ...T) T { return choices[w.random.IntN(len(choices))] }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
