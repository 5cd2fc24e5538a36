package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

const (
	quickRuns = 21
	slowRuns  = 5
	taskRuns  = 11
	// The lanes of one merge are also the runs of implement.
	lanesPerMerge = 6
)

func kitty(m sandbox.Mission, args ...string) sample {
	return timed(m.Repo, "git", slices.Concat([]string{"kitty"}, args, []string{"--mission", m.Slug, "--json"})...)
}

func code(n int) string { return fmt.Sprintf("WP%02d", n) }

// inFlight makes a mission whose work packages have ten patterns each. Its first
// is approved, its second handed in, and its third and fourth in progress.
func inFlight(r sandbox.Repo, s shape) (m sandbox.Mission, lane sandbox.Repo) {
	m = r.Draft("measured")
	for n := 1; n <= s.wps; n++ {
		spec := code(n) + " src/" + strings.ToLower(code(n)) + "/**"
		for i := range 9 {
			spec += fmt.Sprintf(" area%d/**/part%d_*.go", i, n)
		}
		if n > 4 {
			spec += " <" + code(n/2)
		}
		m.WriteWP(spec)
	}
	writeNotes(m, s.events)
	m.Must("finalize")
	m.Approve("WP01")
	m.HandIn("WP02")
	m.Start("WP03")
	lane = m.Start("WP04")
	settle(r, lane)
	return m, lane
}

// settle keeps the writing of what was just set up out of the next measurement.
func settle(checkouts ...sandbox.Repo) {
	syscall.Sync()
	time.Sleep(1100 * time.Millisecond) // git reads again every file that is as new as its index
	for _, r := range checkouts {
		r.Git("status", "--porcelain")
	}
}

func suite(r sandbox.Repo, s shape) (rows []row) {
	r.Must("init")
	r.Git("add", "-A")
	r.Git("commit", "-q", "-m", "Use git kitty")
	r.Git("gc", "-q")
	m, lane := inFlight(r, s)
	measure := func(work string, runs int, run func(int) sample) {
		row := row{work: work, against: "`git status`"}
		for i := range runs {
			row.add(run(i), timed(r, "git", "status", "--porcelain"))
		}
		rows = append(rows, row)
	}
	for _, command := range []string{"status", "next", "context resolve --wp WP03"} {
		measure("`"+strings.TrimSuffix(command, " --wp WP03")+"`", quickRuns, func(int) sample { return kitty(m, strings.Fields(command)...) })
	}
	measure("`move`", quickRuns, func(i int) sample {
		return kitty(m, "move", "WP03", "--to", []string{"blocked", "in_progress"}[i%2], "--note", "Waiting")
	})
	measure("what the hook adds to a commit", quickRuns, func(i int) sample {
		commit := func(options ...string) sample {
			lane.Write("src/wp04/f.txt", fmt.Sprint(i, options))
			lane.Git("add", "src/wp04")
			return timed(lane, "git", append(options, "commit", "-q", "-m", "Work")...)
		}
		with, without := commit(), commit("-c", "core.hooksPath=/dev/null", "-c", "hook.git-kitty-pre-commit.enabled=false")
		return sample{with.time - without.time, with.memory}
	})
	measure("`move --to for_review`", slowRuns, func(i int) sample {
		defer m.Must("review", "WP04", "--reject", "--note", "Again")
		lane.Commit("src/wp04/f.txt", fmt.Sprint(i))
		return kitty(m, "move", "WP04", "--to", "for_review", "--agent", "a1")
	})
	measure("`finalize --validate-only`", slowRuns, func(int) sample { return kitty(m, "finalize", "--validate-only") })
	all := func(int) sample { return timed(r, "git", "kitty", "status", "--all", "--json") }
	measure("`status --all`", slowRuns, all)
	measure("`status --all`, no cache", slowRuns, func(i int) sample {
		r.OK(os.RemoveAll(r.Path(".git/kitty/cache")))
		return all(i)
	})
	return slices.Concat(rows, landing(r, s.merges), []row{startingTasks(r)})
}

func startingTasks(r sandbox.Repo) row {
	result := row{work: "`task`", against: "`git worktree add`"}
	plain := r.With("GIT_KITTY_ACTIVE=1")
	for n := range taskRuns {
		name := fmt.Sprint("job-", n)
		syscall.Sync()
		own := timed(r, "git", "kitty", "task", name, "--json")
		syscall.Sync()
		result.add(own, timed(plain, "git", "worktree", "add", "-q", "-b", name, "../"+name))
	}
	return result
}

// plainMerge does with git alone what merge does, for the branches that it is given.
const plainMerge = `git worktree add -q --detach ../plain main
for branch; do git -C ../plain merge -q --no-ff --no-edit "$branch"; done
git merge -q --ff-only "$(git -C ../plain rev-parse HEAD)"
for folder in plain "$@"; do git worktree remove "../$folder"; done
git branch -q -d "$@"`

func landing(r sandbox.Repo, merges int) []row {
	implement := row{work: "`implement`", against: "`git worktree add`"}
	merge := row{work: fmt.Sprintf("`merge` of %d", lanesPerMerge), against: "the same in plain git"}
	plain := r.With("GIT_KITTY_ACTIVE=1") // so that our hooks add nothing to the baseline
	for round := range merges {
		var wps, branches []string
		for n := 1; n <= lanesPerMerge; n++ {
			wps, branches = append(wps, fmt.Sprintf("%s new/%d/%d/**", code(n), round, n)), append(branches, fmt.Sprintf("plain-%d", n))
		}
		m := r.Mission(fmt.Sprint("landed-", round), wps...)
		var checkouts []sandbox.Repo
		for i, branch := range branches {
			syscall.Sync()
			own := kitty(m, "implement", code(i+1), "--agent", "a1")
			syscall.Sync()
			implement.add(own, timed(plain, "git", "worktree", "add", "-q", "-b", branch, "../"+branch))
			plain.In("../"+branch).Commit(fmt.Sprintf("plain/%d/%d.txt", round, i), "Work\n")
			checkouts = append(checkouts, plain.In("../"+branch), m.Approve(code(i+1), fmt.Sprintf("new/%d/%d/f.txt", round, i+1), "Work\n"))
		}
		settle(checkouts...)
		own := kitty(m, "merge")
		syscall.Sync()
		merge.add(own, timed(plain, "sh", append([]string{"-ec", plainMerge, "sh"}, branches...)...))
	}
	return []row{implement, merge}
}

// upgrade measures a project of 20 missions and 200 work packages in lane folders.
func upgrade(r sandbox.Repo) []row {
	r.Git("init", "-q")
	for n := range 200 {
		lane := []string{"planned", "doing", "for_review", "done"}[n%4]
		r.Write(fmt.Sprintf("kitty-specs/%03d-feature/tasks/%s/%s.md", n/10, lane, code(n%10+1)),
			fmt.Sprintf("---\nwork_package_id: %s\nlane: %s\nagent: a1\n---\nEdit `src/%d.go`.\n", code(n%10+1), lane, n))
	}
	r.Git("add", "-A")
	r.Git("commit", "-q", "-m", "Start")
	result := row{work: "`upgrade` of 200 work packages", against: "`git status`"}
	for i := range slowRuns {
		project := r.Copy(r.Path(fmt.Sprint("../", i)))
		settle(project)
		baseline := timed(project, "git", "status", "--porcelain")
		result.add(timed(project, "git", "kitty", "upgrade", "--json"), baseline)
	}
	return []row{result}
}

// upgradeCorpus measures the one upgrade of the real project, with its commit.
func upgradeCorpus(r sandbox.Repo) []row {
	r.Corpus("spec-kitty-3.2")
	settle(r)
	result := row{work: "`upgrade --commit`", against: "`git status`"}
	baseline := timed(r, "git", "status", "--porcelain")
	result.add(timed(r, "git", "kitty", "upgrade", "--commit", "--json"), baseline)
	return []row{result}
}
