package test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/test/sandbox"
)

// keepHouse runs git's housekeeping over and over, until the function that it returns is called.
func keepHouse(r sandbox.Repo) (stop func()) {
	stopped := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for {
			for _, chore := range []string{"gc -q", "pack-refs --all", "repack -adq"} {
				select {
				case <-stopped:
					return
				default:
					r.Run("git", strings.Fields(chore)...) // it may find a ref locked, and gives way
				}
			}
		}
	})
	return func() {
		close(stopped)
		running.Wait()
	}
}

func TestAgentsWorkBesideHousekeeping(t *testing.T) {
	t.Parallel()
	const widenings = 4
	codes := numbered("WP%02d", scale("KITTY_AGENTS", 6))
	m := newSandbox(t).Project().Mission("m", codes...)
	defer keepHouse(m.Repo)()
	equal(t, "the agents' merges", tally(race(len(codes), func(i int) sandbox.Reply {
		wp := codes[i]
		lane := m.In(m.Must("implement", wp, agent(i)).Get("workspace_path"))
		for n := range widenings {
			m.Must("own", "add", fmt.Sprintf("more/%d-%d", i, n), "--wp", wp, agent(i))
		}
		lane.Write("src/"+strings.ToLower(wp)+"/f", wp)
		lane.Must("commit", "-m", "Work", agent(i))
		m.Must("move", wp, "--to", "for_review", agent(i))
		m.Must("review", wp, "--approve")
		return m.Kitty("merge", "--wp", wp)
	}), "error"), fmt.Sprint(len(codes), " ok"))
	equal(t, "the files", len(strings.Fields(m.Git("ls-files", "src"))), len(codes))
	log := m.Git("kitty", "log", "--jsonl", "--mission", m.Slug)
	equal(t, "the widenings on record", strings.Count(log, "owned_files_added"), widenings*len(codes))
}

// One process writes and reads far more often than commands can, and so meets each race far sooner.
func TestObjectsAndRefsBesideHousekeeping(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	repo, err := git.Open(r.Dir)
	r.OK(err)
	defer repo.Close()
	first, err := repo.Branch("main")
	r.OK(err)
	const prefix = "refs/kitty/test/"
	r.OK(repo.SetRef(prefix+"moving", first))
	defer keepHouse(r)()

	tip := first
	for n := range scale("KITTY_WRITES", 200) {
		content := fmt.Sprint(n)
		file, err := repo.WriteBlob([]byte(content))
		r.OK(err)
		tree, err := repo.EditTree(tip, map[string]git.Entry{"folder/file": file})
		r.OK(err)
		next, err := repo.WriteCommit(tree, content, time.Now(), tip)
		r.OK(err)
		repo.ClearRefLock(prefix + "moving")
		r.OK(repo.SwapRef(prefix+"moving", tip, next))
		r.OK(repo.SetRef(prefix+content+"/kept", next))
		tip = next

		reader, err := repo.Reopen()
		r.OK(err)
		refs, err := reader.Refs(prefix)
		r.OK(err)
		equal(t, "the refs that are listed", len(refs), n+2)
		equal(t, "the ref that moves", refs["moving"], tip)
		read, err := reader.ReadFile(tip, "folder/file")
		r.OK(err)
		equal(t, "the file", string(read), content)
		contains, err := reader.Contains(tip, first)
		r.OK(err)
		equal(t, "whether the history is whole", contains, true)
		reader.Close()
	}
}

func TestARefLockIsRemovedOnlyWhenItIsDead(t *testing.T) {
	t.Parallel()
	m := newSandbox(t).Project().Mission("m", "WP01", "WP02")
	lock := m.Path(".git/refs/kitty/missions/" + m.ID + ".lock")

	m.Write(lock, "")
	released := make(chan error)
	time.AfterFunc(2*time.Second, func() { released <- os.Remove(lock) })
	m.Must("move", "WP01", "--to", "blocked")
	equal(t, "how a slow git found its lock", <-released, nil)

	m.Write(lock, "")
	longAgo := time.Now().Add(-time.Minute)
	m.OK(os.Chtimes(lock, longAgo, longAgo))
	m.Must("move", "WP02", "--to", "blocked")
	equal(t, "the board", m.Board(), "blocked blocked")
}
