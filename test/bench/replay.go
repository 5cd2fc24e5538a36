package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/ownership"
	"github.com/git-kitty/git-kitty/test/sandbox"
)

// replayVariable names a folder of real histories. Each is NAME.bundle, whose
// branch main is a base commit and the changes on top of it, and NAME.tsv, with a
// row for each change, oldest first. Its columns are the change's number, the
// earlier changes whose lines it needs, and those that touch one of its files.
const replayVariable = "KITTY_REPLAY"

const replayAgents = 8

// change is one commit of a history.
type change struct {
	commit string
	files  []string
	// needs and follows are the numbers of earlier changes, counted from 1.
	needs, follows []int
}

// part is the work package that makes a change.
type part struct {
	owned, shared []string
	dependencies  []int
}

// way turns a history's changes into work packages.
type way struct {
	name string
	cut  func([]change) []part
}

var ways = []way{
	{name: "owned files only", cut: ownEverything},
	{name: "shared files", cut: shareWhatOthersTouch},
}

func ownEverything(changes []change) []part {
	var parts []part
	for _, c := range changes {
		parts = append(parts, part{owned: c.files, dependencies: c.follows})
	}
	return parts
}

func shareWhatOthersTouch(changes []change) []part {
	touches := map[string]int{}
	for _, c := range changes {
		for _, file := range c.files {
			touches[file]++
		}
	}
	var parts []part
	for _, c := range changes {
		p := part{dependencies: c.needs}
		for _, file := range c.files {
			if touches[file] == 1 {
				p.owned = append(p.owned, file)
			} else {
				p.shared = append(p.shared, file)
			}
		}
		parts = append(parts, p)
	}
	return parts
}

// histories returns the path of each in a folder, without its ending. The folder "" has none.
func histories(folder string) ([]string, error) {
	if folder == "" {
		return nil, nil
	}
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	bundles, err := filepath.Glob(filepath.Join(folder, "*.bundle"))
	if err != nil {
		return nil, err
	}
	if len(bundles) == 0 {
		return nil, fmt.Errorf("%s names %s, which has no bundle", replayVariable, folder)
	}
	for i, bundle := range bundles {
		bundles[i] = strings.TrimSuffix(bundle, ".bundle")
	}
	return bundles, nil
}

// replay has stand-in agents make a history's changes again, as many at once as
// the plan allows, and lands them.
func replay(r sandbox.Repo, history string, w way) bound {
	changes := startAtBase(r, history)
	parts := w.cut(changes)
	m := r.Draft("replay")
	commits := map[string]string{}
	for i, p := range parts {
		writePart(m, i+1, p)
		commits[code(i+1)] = changes[i].commit
	}
	m.Must("finalize")

	rounds := 0
	for left := len(parts); left > 0; rounds++ {
		left -= playRound(m, commits)
	}
	m.Must("merge")

	last := changes[len(changes)-1].commit
	wrong := r.Git("diff", "--name-only", last, "main", "--", ".", ":!.kittify", ":!kitty-specs")
	ending := "the right tree"
	if wrong != "" {
		ending = "differences in " + strings.ReplaceAll(wrong, "\n", ", ")
	}
	least := leastRounds(parts)
	return bound{
		work:     fmt.Sprintf("replay of %s, %s", filepath.Base(history), w.name),
		measured: fmt.Sprintf("%d rounds, %s", rounds, ending),
		limit:    fmt.Sprintf("%d + 1 rounds, the right tree", least),
		isMet:    rounds <= least+1 && wrong == "",
	}
}

// startAtBase makes a project of a history's first commit, and returns the changes that follow.
func startAtBase(r sandbox.Repo, history string) []change {
	r.Git("init", "-q")
	r.Git("fetch", "-q", history+".bundle", "main:refs/replay")
	commits := strings.Fields(r.Git("rev-list", "--reverse", "refs/replay"))
	r.Git("reset", "-q", "--hard", commits[0])
	r.Must("init")
	r.Git("add", "-A")
	r.Git("commit", "-q", "-m", "Use git kitty")

	table := csv.NewReader(strings.NewReader(r.Read(history + ".tsv")))
	table.Comma = '\t'
	rows, err := table.ReadAll()
	r.OK(err)
	if len(rows) != len(commits) { // the header stands for the base
		r.Fatalf("%s has %d commits, and %d rows with the header", history, len(commits), len(rows))
	}
	var changes []change
	for n := 1; n < len(commits); n++ {
		files := r.Git("diff", "--name-only", "--no-renames", "-z", commits[n-1], commits[n])
		changes = append(changes, change{
			commit:  commits[n],
			files:   strings.Split(strings.TrimSuffix(files, "\x00"), "\x00"),
			needs:   numbers(r, rows[n][1]),
			follows: numbers(r, rows[n][2]),
		})
	}
	return changes
}

func numbers(r sandbox.Repo, list string) []int {
	var all []int
	for word := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		n, err := strconv.Atoi(word)
		r.OK(err)
		all = append(all, n)
	}
	return all
}

func writePart(m sandbox.Mission, n int, p part) {
	dependencies := []string{}
	for _, earlier := range p.dependencies {
		dependencies = append(dependencies, code(earlier))
	}
	frontmatter, err := json.Marshal(map[string]any{ // JSON is YAML, whatever a file's name holds
		"work_package_id": code(n),
		"title":           fmt.Sprint("Change ", n),
		"execution_mode":  "code_change",
		"dependencies":    dependencies,
		"owned_files":     literals(p.owned),
		"shared_files":    literals(p.shared),
	})
	m.OK(err)
	m.Write(filepath.Join(m.Folder(), "tasks", code(n)+".md"), fmt.Sprintf("---\n%s\n---\n", frontmatter))
}

func literals(files []string) []string {
	patterns := []string{}
	for _, file := range files {
		patterns = append(patterns, ownership.Literal(file))
	}
	return patterns
}

// playRound has each agent take what is next, if anything is. Then all hand in,
// and are approved. It returns how many took part.
func playRound(m sandbox.Mission, commits map[string]string) int {
	var taken []sandbox.Reply
	for n := 1; n <= replayAgents; n++ {
		started := m.Kitty("implement", "--next", "--agent", fmt.Sprint("a", n))
		isAllTaken := started.Get("error_code") == "NO_READY_WP" && len(taken) > 0
		if isAllTaken {
			break
		}
		if started.Exit != 0 {
			m.Fatalf("implement --next in %s: %s", m.Dir, started.Stdout)
		}
		taken = append(taken, started)
	}
	for _, started := range taken {
		wp, lane := started.Get("wp_id"), m.In(started.Get("workspace_path"))
		lane.Git("cherry-pick", commits[wp])
		m.Must("move", wp, "--to", "for_review", "--agent", started.Get("agent"))
	}
	for _, started := range taken {
		m.Must("review", started.Get("wp_id"), "--approve", "--agent", "r1")
	}
	return len(taken)
}

// leastRounds is what no schedule can beat: the longest chain of dependencies, or
// the rounds that it takes to give every work package an agent.
func leastRounds(parts []part) int {
	chain := make([]int, len(parts)+1)
	for i, p := range parts {
		for _, earlier := range p.dependencies {
			chain[i+1] = max(chain[i+1], chain[earlier])
		}
		chain[i+1]++
	}
	fullRounds := (len(parts) + replayAgents - 1) / replayAgents
	return max(slices.Max(chain), fullRounds)
}
