package oracle

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

const (
	usualSeeds = 3
	steps      = 32
)

// bin holds the programs that are judged.
var bin = os.Getenv("KITTY_BIN")

func TestMain(m *testing.M) {
	if bin != "" {
		if !filepath.IsAbs(bin) || !exists(filepath.Join(bin, "git-kitty")) {
			log.Fatalf("KITTY_BIN must be the full path of a folder with git-kitty in it, and is %s", bin)
		}
		os.Exit(m.Run())
	}
	var err error
	bin, err = os.MkdirTemp("", "git-kitty-bin")
	if err != nil {
		log.Fatal(err)
	}
	err = sandbox.Build(bin, "-tags=failpoint")
	if err != nil {
		log.Fatal(err)
	}
	code := m.Run()
	os.RemoveAll(bin)
	os.Exit(code)
}

func TestBadHabits(t *testing.T) {
	t.Parallel()
	seeds, err := strconv.Atoi(os.Getenv("KITTY_SEEDS"))
	if err != nil {
		seeds = usualSeeds
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			newRepo := func() sandbox.Repo { return newSandbox(t, bin) }
			story := improvise(newRepo(), seed, steps)
			t.Logf("figures: %d commands, %d died, %d hints followed, %d landings, %d sent back, %d reverts",
				story.commands, story.deaths, story.hints, story.landings, story.returns, story.takenBack)
			for _, v := range story.violations {
				t.Errorf("seed %d, step %d: %s: %s", seed, v.steps, v.kind, v.text)
			}
			if !t.Failed() {
				return
			}
			if os.Getenv("KITTY_SHRINK") != "" {
				story = shrink(newRepo, seed, story)
			}
			t.Logf("the story of seed %d:\n%s", seed, strings.Join(story.transcript, "\n"))
		})
	}
}

func TestOracleImportsNothingOfTheProduct(t *testing.T) {
	const module = "github.com/git-kitty/git-kitty/"
	listed, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq(string(listed)) {
		if strings.HasPrefix(name, module) && !strings.HasPrefix(name, module+"test/") {
			t.Errorf("the oracle imports %s", name)
		}
	}
}

// newSandbox returns an empty folder, in which programs are first looked for on that path.
func newSandbox(t *testing.T, path string) sandbox.Repo {
	r := sandbox.Repo{Fatalf: t.Fatalf}
	folder, err := filepath.EvalSymlinks(t.TempDir())
	r.OK(err)
	r.Dir = filepath.Join(folder, "repo")
	r.Env, err = sandbox.Environment(path, filepath.Join(folder, "home"))
	r.OK(err)
	r.OK(os.Mkdir(r.Dir, 0o777))
	return r
}
