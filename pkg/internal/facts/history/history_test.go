package history

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/git-kitty/git-kitty/pkg/git"
)

func run(t *testing.T, dir string, args ...string) {
	t.Helper()
	command := exec.Command("git", append([]string{"-c", "user.name=dev", "-c", "user.email=dev@example.com"}, args...)...)
	command.Dir = dir
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// commitsSinceStart counts those that have changed the file f since the tag start.
func commitsSinceStart(t *testing.T, dir string) int {
	t.Helper()
	repo, err := git.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	tip, err := repo.Resolve("HEAD")
	if err != nil {
		t.Fatal(err)
	}
	start, err := repo.Resolve("start")
	if err != nil {
		t.Fatal(err)
	}
	commits, err := Since(repo, tip, start, []string{"f"})
	if err != nil {
		t.Fatal(err)
	}
	return len(commits)
}

func TestHistoryThatIsFetchedLaterIsSeen(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	origin := t.TempDir()
	run(t, origin, "init", "-q")
	run(t, origin, "commit", "-q", "--allow-empty", "-m", "Start")
	run(t, origin, "tag", "start")
	for _, content := range []string{"one", "two", "three"} {
		err := os.WriteFile(filepath.Join(origin, "f"), []byte(content), 0o666)
		if err != nil {
			t.Fatal(err)
		}
		run(t, origin, "add", "f")
		run(t, origin, "commit", "-q", "-m", content)
	}
	clone := t.TempDir()
	run(t, clone, "clone", "-q", "--depth=1", "file://"+origin, ".")
	run(t, clone, "fetch", "-q", "--depth=1", "origin", "tag", "start")

	before := commitsSinceStart(t, clone)
	run(t, clone, "fetch", "-q", "--unshallow")
	after := commitsSinceStart(t, clone)
	if before != 1 || after != 3 {
		t.Errorf("found %d commits in the shallow clone and %d in the whole one, want 1 and 3", before, after)
	}
}
