package oracle

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// reply is what the oracle reads of a command's JSON.
type reply struct {
	Code      string   `json:"error_code"`
	Error     string   `json:"error"`
	Hint      string   `json:"hint"`
	Next      string   `json:"next_command"`
	WP        string   `json:"wp_id"`
	To        string   `json:"to_lane"`
	Commit    string   `json:"commit"`
	Diff      string   `json:"diff"`
	Workspace string   `json:"workspace_path"`
	Paths     []string `json:"paths"`
	Aborted   bool     `json:"aborted"`
	Cards     []card   `json:"work_packages"`
	Returned  []struct {
		WP     string `json:"wp_id"`
		Reason string `json:"reason"`
	} `json:"returned"`
	Warnings []struct {
		Code string `json:"code"`
	} `json:"warnings"`

	ApprovalKept bool `json:"approval_kept"`
	IsResolution bool `json:"diff_is_resolution"`

	ok, died bool
	// printed is all that the command wrote.
	printed string
}

// card is a work package on the board.
type card struct {
	Code      string   `json:"id"`
	State     string   `json:"lane"`
	Holder    string   `json:"agent"`
	Workspace string   `json:"workspace_path"`
	Branch    string   `json:"branch"`
	Ready     bool     `json:"ready"`
	Needs     []string `json:"dependencies"`
	Lost      bool     `json:"landing_lost"`
	Reverted  bool     `json:"landing_reverted"`
}

func (c card) flagged() bool { return c.Lost || c.Reverted }

func (r reply) warned(code string) bool {
	for _, warning := range r.Warnings {
		if warning.Code == code {
			return true
		}
	}
	return false
}

func (r reply) String() string {
	text := "ok"
	switch {
	case r.died:
		text, _, _ = strings.Cut(r.printed, "\n")
	case r.Code != "":
		text = fmt.Sprintf("%s %q", r.Code, r.Error)
	case !r.ok:
		text = fmt.Sprintf("failed: %q", r.printed)
	}
	for _, returned := range r.Returned {
		text += fmt.Sprintf(", returns %s (%s)", returned.WP, returned.Reason)
	}
	for _, warning := range r.Warnings {
		text += ", warns " + warning.Code
	}
	return text
}

// kitty runs a command about the mission in somebody's name, and judges what it did.
func (w *world) kitty(actor string, args ...string) reply {
	return w.projectCommand(actor, slices.Concat(args, []string{"--agent", actor, "--mission", w.mission})...)
}

// projectCommand is kitty for a command that takes neither an agent nor a mission.
func (w *world) projectCommand(actor string, args ...string) reply {
	in := w.repo
	if w.killAt > 0 {
		in = in.With(fmt.Sprint("KITTY_KILL_AT=", w.killAt))
	}
	return w.judged(actor, "git kitty "+strings.Join(args, " "), "", func() sandbox.Result {
		return in.Run("git", slices.Concat([]string{"kitty", "--json"}, args)...)
	})
}

// askForJSON makes each git kitty in a shell line answer in JSON.
const askForJSON = `git() { if [ "$1" = kitty ]; then shift; command git kitty --json "$@"; else command git "$@"; fi; }; `

var agentFlag = regexp.MustCompile(`--agent[= ](\S+)`)

// follow runs a command line that a reply has printed, and judges whether it works.
func (w *world) follow(from reply, line string) reply {
	actor := "dev"
	if named := agentFlag.FindStringSubmatch(line); named != nil {
		actor = named[1]
	}
	r := w.judged(actor, "as printed: "+line, from.printed, func() sandbox.Result {
		return w.repo.Run("sh", "-c", askForJSON+line)
	})
	w.judgeHint(from, line, r)
	return r
}

// judged runs a command between two observations. What its user was told before counts as said by it.
func (w *world) judged(actor, line, toldBefore string, run func() sandbox.Result) reply {
	before := w.observe()
	firstCommitted := w.planningNeverLanded()
	result := run()
	w.seen = nil
	w.commands++

	last := reply{}
	for text := range strings.Lines(result.Stdout) {
		if strings.HasPrefix(text, "{") {
			last = reply{}
			w.repo.OK(json.Unmarshal([]byte(text), &last))
			w.note(actor, last)
		}
	}
	last.ok = result.Exit == 0
	last.died = strings.HasPrefix(result.Stderr, "killed at")
	last.printed = result.Stderr + result.Stdout
	w.tell("  %s: %s", line, last)
	if last.died {
		w.deaths++
		w.announceResolutions()
	}
	if last.Code == "MERGE_CONFLICT" && !isLane(last.Workspace) {
		last.Commit = w.work(last.WP).approvedCommit
		w.conflict = &last
	}

	w.judgeFailure(line, last)
	w.judgeKept(before, toldBefore+last.printed)
	w.judgeBlame(before, last)
	w.judgeLanding(line, before, firstCommitted)
	w.noteReturns(last)
	return last
}

func isLane(path string) bool { return strings.Contains(filepath.Base(path), "-lane-") }

// ask runs a command that only reads, and decodes its answer.
func (w *world) ask(answer any, args ...string) {
	result := w.repo.Run("git", slices.Concat([]string{"kitty", "--json"}, args)...)
	err := json.Unmarshal([]byte(result.Stdout), answer)
	if err != nil {
		w.violate(commandBroke, "git kitty %s: %v: %s%s", strings.Join(args, " "), err, result.Stdout, result.Stderr)
	}
}

// cards returns the board as it is now.
func (w *world) cards() []card {
	var board reply
	w.ask(&board, "status", "--mission", w.mission)
	if board.Code != "" {
		w.violate(commandBroke, "status: %s", board)
	}
	return board.Cards
}

// readBoard brings the cards up to date, and judges them.
func (w *world) readBoard() {
	for _, c := range w.cards() {
		wp := w.work(c.Code)
		if wp.card.State != "" && (c.State != wp.card.State || c.flagged() != wp.card.flagged()) {
			w.tell("  the board: %s is %s (lost %t, reverted %t)", c.Code, c.State, c.Lost, c.Reverted)
		}
		wp.card = c
	}
	for _, wp := range w.works {
		w.judgeDone(wp)
		w.judgeWaiting(wp)
		w.judgeReopenedLane(wp)
	}
}
