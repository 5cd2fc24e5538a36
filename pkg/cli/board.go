package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/workflow"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

func stateStyle(s status.State) screen.Style {
	switch s {
	case status.Claimed, status.InProgress:
		return screen.Yellow
	case status.ForReview, status.InReview:
		return screen.Magenta
	case status.Approved:
		return screen.Cyan
	case status.Done:
		return screen.Green
	case status.Blocked:
		return screen.Red
	case status.Canceled:
		return screen.Dim
	}
	return screen.Blue
}

func progressBar(out *screen.Screen, percent float64, columns int) []screen.Span {
	full := int(math.Round(percent / 100 * float64(columns)))
	return []screen.Span{
		screen.Green.Of(strings.Repeat(out.Glyph("█", "#"), full)),
		screen.Dim.Of(strings.Repeat(out.Glyph("░", "."), columns-full)),
		screen.Bold.Of(fmt.Sprintf(" %3.0f%%", percent)),
	}
}

func showBoard(out *screen.Screen, b *workflow.Board) {
	out.Line("%s", screen.Bold.Of(screen.Cut(b.Name, out.Columns)))
	out.Line("%s", screen.Dim.Of(screen.Cut(b.Slug+" -> "+cmp.Or(b.Target, "no target"), out.Columns)))
	if b.Total == 0 {
		out.Line("\nIt has no work packages yet.")
		showNext(out, b.Next)
		return
	}
	out.Line("\n%s  %d of %d done", progressBar(out, b.Progress, out.Columns/2), b.ByState[status.Done], b.Total)
	showLanes(out, b.ByState)
	if b.MergeStopped {
		out.Line("%s", screen.Red.Of("A merge is under way or has stopped."))
	}
	if b.Documents != nil {
		out.Line("documents: %s", screen.Cyan.Of(requestSummary(b.Documents)))
	}
	if b.Usage.Seconds > 0 {
		out.Line("%s", screen.Dim.Of("agents: "+b.Usage.String()))
	}
	showQueue(out, b.Queue)
	out.Line("")
	cards, states := slices.Clone(b.Cards), status.States()
	slices.SortStableFunc(cards, func(a, b workflow.Card) int { return slices.Index(states, a.State) - slices.Index(states, b.State) })
	codeWidth := len(b.Cards[len(b.Cards)-1].Code)
	for _, c := range cards {
		showCard(out, b.Slug, c, codeWidth)
	}
	showNext(out, b.Next)
}

// showLanes counts the work in each lane. The rarer lanes appear only when they are in use.
func showLanes(out *screen.Screen, counts map[status.State]int) {
	var line []screen.Span
	used := 0
	for _, state := range status.States() {
		if counts[state] == 0 && slices.Contains([]status.State{status.Claimed, status.InReview, status.Blocked, status.Canceled}, state) {
			continue
		}
		span := stateStyle(state).Of(fmt.Sprintf("%s %d", state, counts[state]))
		if counts[state] == 0 {
			span.Style = screen.Dim
		}
		if used += len(span.Text) + 3; used-3 > out.Columns {
			out.Line("%s", line)
			line, used = nil, len(span.Text)+3
		}
		line = append(line, span, screen.Plain.Of("   "))
	}
	out.Line("%s", line)
}

func showCard(out *screen.Screen, mission string, c workflow.Card, codeWidth int) {
	const stateWidth, gaps = len(status.InProgress), 6
	room := out.Columns - codeWidth - stateWidth - gaps
	titleWidth := room * 11 / 20
	summary := cardSummary(c)
	remarks := cardRemarks(mission, c)
	if screen.Width(text.Line(summary.Text)) > room-titleWidth {
		remarks, summary = append([]screen.Span{summary}, remarks...), screen.Span{}
	}
	out.Line("%s  %s  %s  %s", screen.Bold.Fit(c.Code, codeWidth), stateStyle(c.State).Fit(c.State, stateWidth),
		screen.Plain.Fit(c.Title, titleWidth), summary.Style.Of(text.Line(summary.Text)))
	for _, remark := range remarks {
		out.Line("%s%s", strings.Repeat(" ", codeWidth+stateWidth+4), remark.Style.Of(screen.Cut(remark.Text, room+2)))
	}
}

// cardSummary says who has the work, or what it waits for.
func cardSummary(c workflow.Card) screen.Span {
	switch {
	case c.Ready:
		return screen.Green.Of("ready")
	case c.State == status.Planned && c.After != "":
		return screen.Dim.Of("waits on " + c.After)
	case len(c.WaitsOn) > 0:
		return screen.Dim.Of("waits on " + text.List(c.WaitsOn))
	case c.State == status.InProgress && c.Subtasks > 0:
		return screen.Plain.Of(fmt.Sprintf("%s, %d/%d subtasks", cmp.Or(c.Agent, "nobody"), c.SubtasksDone, c.Subtasks))
	case c.State == status.InReview:
		return screen.Plain.Of(strings.TrimPrefix(fmt.Sprintf("%s, with %s", c.Agent, c.Reviewer), ", "))
	case c.State.Satisfies() && c.Reviewer != "" && !c.SelfApproved:
		return screen.Dim.Of("approved by " + c.Reviewer)
	}
	return screen.Plain.Of(c.Agent)
}

func cardRemarks(mission string, c workflow.Card) []screen.Span {
	var remarks []screen.Span
	add := func(when bool, style screen.Style, remark string) {
		if when {
			remarks = append(remarks, style.Of(remark))
		}
	}
	if c.PullRequest != nil {
		remarks = append(remarks, screen.Cyan.Of(requestSummary(c.PullRequest)))
		add(len(c.PullRequest.FollowUps) > 0, screen.Yellow, text.Count(len(c.PullRequest.FollowUps), "follow-up commit")+" by others")
	}
	add(c.Note != "" && c.State == status.Blocked, screen.Red, c.Note)
	add(c.Note != "" && c.State != status.Blocked, screen.Yellow, "sent back by "+string(c.Reviewer)+": "+c.Note)
	add(c.State == status.InProgress && c.Stale.Status == workspace.NotApplicable, screen.Dim, "stale: n/a (repo-root planning work)")
	add(c.SelfApproved, screen.Yellow, "self-approved")
	add(c.ForcedApproval, screen.Yellow, "approval forced: "+c.ForceNote)
	add(c.ForcedDone, screen.Yellow, "marked done by force")
	add(c.ResolvedBy != "", screen.Yellow, "conflicts resolved by "+string(c.ResolvedBy)+", without review")
	add(c.LandedUnapproved, screen.Yellow, "landed without an approval")
	add(c.LandingLost, screen.Red, "its code is no longer in the target")
	add(c.LandingReverted, screen.Red, "reverted in the target")
	add(c.LandingDoubt != "", screen.Dim, "cannot tell if it is in the target: "+c.LandingDoubt)
	add(len(c.ChangedNeeds) > 0, screen.Yellow, "built on an earlier "+text.List(c.ChangedNeeds)+"; needs catch-up")
	for _, conflict := range c.Conflicts {
		other := conflict.Other(workflow.About{Mission: mission, WP: c.Code})
		add(true, screen.Red, "conflicts with "+other+" in "+text.List(conflict.Paths))
	}
	isSilent := c.Activity != nil && c.Activity.Silent
	if c.IsStale && !isSilent {
		add(true, screen.Red, fmt.Sprintf("stale: no commit for %.0f minutes", *c.Stale.IdleMinutes))
	}
	add(isSilent, screen.Red, "stale: its agent has gone silent")
	latest := latestOutput(c)
	add(latest.Text != "", latest.Style, latest.Text)
	add(c.Usage.Tokens() > 0, screen.Dim, c.Usage.String())
	return remarks
}

// latestOutput returns the last line of an agent that is at work, if there is one.
func latestOutput(c workflow.Card) screen.Span {
	if c.Activity == nil || !c.Activity.Running || c.Activity.Line == "" {
		return screen.Span{}
	}
	return screen.Dim.Of("| " + c.Activity.Line)
}

// showNext keeps the command within the board's width, in a way that a shell reads back.
func showNext(out *screen.Screen, command string) {
	if command == "" {
		return
	}
	out.Line("")
	out.Next(breakCommand(command, out.Columns-len("next: "), "  "))
}

// breakCommand goes on in a new line before each flag that would not fit.
func breakCommand(command string, columns int, indent string) string {
	if screen.Width(command) <= columns {
		return command
	}
	const mark = " \\"
	var lines []string
	for i, part := range strings.Split(command, " --") {
		last := len(lines) - 1
		switch {
		case i == 0:
			lines = append(lines, part)
		case screen.Width(lines[last]+" --"+part+mark) <= columns, strings.Count(strings.Join(lines, ""), "'")%2 == 1: // never within quotes
			lines[last] += " --" + part
		default:
			lines = append(lines, indent+"--"+part)
		}
	}
	return strings.Join(lines, mark+"\n")
}

func showMissions(out *screen.Screen, missions []workflow.MissionSummary) {
	if len(missions) == 0 {
		out.Line("There are no missions yet.")
		out.Next("git kitty mission create my-feature")
		return
	}
	const bar, rest = 10, 32
	width := 0
	for _, m := range missions {
		width = min(max(width, screen.Width(m.Slug)), out.Columns-rest)
	}
	for _, m := range missions {
		name := screen.Bold.Fit(m.Slug, width)
		if screen.Width(m.Slug) > width { // it is a handle, so it must stay whole
			out.Line("%s", screen.Bold.Of(m.Slug))
			name = screen.Plain.Fit("", width)
		}
		switch {
		case m.Error != "":
			out.Line("%s  %s\n  %s", name, screen.Red.Of("cannot be read:"), m.Error)
		case !m.Finalized:
			out.Line("%s  %s", name, screen.Dim.Of("not finalized"))
		default:
			out.Line("%s  %s  %d/%d done", name, progressBar(out, m.Progress, bar), m.ByState[status.Done], m.Total)
		}
	}
}
