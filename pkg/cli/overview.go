package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// A screen holds only so much. Beyond these, the rest is counted, and --json has it all.
const (
	mostNeedsShown = 12
	mostWorkShown  = 40
)

// showBoards opens with what needs a person. The open work follows, and what is finished is only counted.
func showBoards(out *screen.Screen, r *workflow.Boards) {
	if len(r.Missions) == 0 {
		out.Line("There are no tasks, and no missions yet.")
		out.Next(`git kitty task "What is to be done"`)
		return
	}
	var tasks, missions, finished []*workflow.Board
	isTask := map[string]bool{}
	for _, b := range r.Missions {
		isTask[b.Slug] = b.Task
		switch {
		case b.Finished:
			finished = append(finished, b)
		case b.Task:
			tasks = append(tasks, b)
		default:
			missions = append(missions, b)
		}
	}

	showAttention(out, r.Attention, isTask)
	showQueue(out, r.Queue)
	showOpenTasks(out, tasks)
	showOpenMissions(out, missions)
	showFinished(out, finished)
}

func showAttention(out *screen.Screen, needs []workflow.Attention, isTask map[string]bool) {
	if len(needs) == 0 {
		out.Line("Nothing needs you.")
		return
	}
	out.Line("%s", screen.Bold.Of("Needs you"))
	for _, need := range needs[:min(len(needs), mostNeedsShown)] {
		name := need.Mission
		if need.WP != nil {
			name = spell.Work{Mission: need.Mission, Code: *need.WP, IsTask: isTask[need.Mission]}.Name()
		}
		const mostDetailLines = 2
		showNeed(out, need.Reason, name, need.Detail, need.Command, mostDetailLines)
	}
	if len(needs) > mostNeedsShown {
		out.Line("  and %d more: %s", len(needs)-mostNeedsShown, countReasons(needs[mostNeedsShown:]))
	}
}

func showNeed(out *screen.Screen, reason, name, detail, command string, mostDetailLines int) {
	const indent = "    "
	reason = strings.ReplaceAll(reason, "_", " ") + ":"
	out.Line("  %s %s", screen.Yellow.Of(reason), screen.Bold.Of(screen.Cut(name, out.Columns-len(reason)-3)))
	room := out.Columns - len(indent)
	for _, line := range screen.Wrap(screen.Cut(detail, mostDetailLines*room), room) {
		if !strings.HasPrefix(line, "/") { // a path is of use only whole
			line = screen.Cut(line, room)
		}
		out.Line("%s%s", indent, screen.Dim.Of(line))
	}
	for line := range strings.Lines(breakCommand(command, room, "  ")) {
		out.Line("%s%s", indent, screen.Cyan.Of(strings.TrimSuffix(line, "\n")))
	}
}

// countReasons gives the reasons in the order of their first needs.
func countReasons(needs []workflow.Attention) string {
	var reasons []string
	count := map[string]int{}
	for _, need := range needs {
		if count[need.Reason] == 0 {
			reasons = append(reasons, need.Reason)
		}
		count[need.Reason]++
	}
	var counts []string
	for _, reason := range reasons {
		counts = append(counts, fmt.Sprintf("%s %d", strings.ReplaceAll(reason, "_", " "), count[reason]))
	}
	return strings.Join(counts, ", ")
}

func showOpenTasks(out *screen.Screen, tasks []*workflow.Board) {
	if len(tasks) == 0 {
		return
	}
	out.Line("\n%s", screen.Bold.Of("Tasks"))
	slices.SortStableFunc(tasks, func(a, b *workflow.Board) int { return cmp.Or(backlogLast(a)-backlogLast(b), cmp.Compare(a.ID, b.ID)) })
	shown := tasks[:min(len(tasks), mostWorkShown)]
	width := 0
	for _, b := range shown {
		width = max(width, screen.Width(b.Slug))
	}
	for _, b := range shown {
		showOpenWork(out, screen.Bold.Fit(b.Slug, width), b.Cards[0], "")
	}
	if len(tasks) > len(shown) {
		out.Line("  and %d more, which git kitty mission list shows", len(tasks)-len(shown))
	}
}

func backlogLast(b *workflow.Board) int { return b.ByState[status.Planned] }

// showOpenWork gives a piece of work its line.
func showOpenWork(out *screen.Screen, name screen.Span, c workflow.Card, title string) {
	const stateWidth, gaps = len(status.InProgress), 6
	room := max(out.Columns-screen.Width(name.Text)-stateWidth-gaps, len("..."))
	who := cardSummary(c)
	if c.PullRequest != nil && c.State != status.InProgress {
		who = screen.Cyan.Of(requestSummary(c.PullRequest))
	}
	rest := []screen.Span{who.Style.Of(screen.Cut(who.Text, room))}
	if title != "" {
		titleWidth := room * 3 / 5
		rest = []screen.Span{screen.Plain.Fit(title, titleWidth), screen.Plain.Of("  "), who.Style.Of(screen.Cut(who.Text, room-titleWidth-2))}
	}
	out.Line("  %s  %s  %s", name, stateStyle(c.State).Fit(c.State, stateWidth), rest)
	if latest := latestOutput(c); latest.Text != "" {
		const indent = "      "
		out.Line("%s%s", indent, latest.Style.Of(screen.Cut(latest.Text, out.Columns-len(indent))))
	}
}

// showOpenMissions lists their open work while that fits, and otherwise only the missions.
func showOpenMissions(out *screen.Screen, missions []*workflow.Board) {
	lines := 0
	for _, b := range missions {
		lines += len(openCards(b))
	}
	if lines > mostWorkShown || len(missions) > mostWorkShown {
		showLatestMissions(out, missions)
		return
	}
	for _, b := range missions {
		out.Line("")
		showMissions(out, []workflow.MissionSummary{b.MissionSummary})
		for _, c := range openCards(b) {
			showOpenWork(out, screen.Bold.Of(c.Code), c, cmp.Or(c.Title, "(no title)"))
		}
		isAllApproved := b.ByState[status.Approved] > 0 && b.ByState[status.Approved] == len(openCards(b))
		if isAllApproved {
			out.Next(breakCommand(b.Next, out.Columns-len("next: "), "  "))
		}
	}
}

func showLatestMissions(out *screen.Screen, missions []*workflow.Board) {
	const mostShown = mostWorkShown / 2
	out.Line("\n%s", screen.Bold.Of("Open missions, latest first"))
	slices.SortStableFunc(missions, func(a, b *workflow.Board) int { return cmp.Compare(lastMoved(b), lastMoved(a)) })
	var summaries []workflow.MissionSummary
	for i, b := range missions {
		if i < mostShown || b.Error != "" {
			summaries = append(summaries, b.MissionSummary)
		}
	}
	showMissions(out, summaries)
	if len(missions) > len(summaries) {
		out.Line("and %d more, which git kitty mission list shows", len(missions)-len(summaries))
	}
}

func lastMoved(b *workflow.Board) (latest string) {
	for _, c := range b.Cards {
		latest = max(latest, c.Since)
	}
	return latest
}

func openCards(b *workflow.Board) []workflow.Card {
	return slices.DeleteFunc(slices.Clone(b.Cards), func(c workflow.Card) bool { return c.State.Final() })
}

func showFinished(out *screen.Screen, finished []*workflow.Board) {
	missions := slices.DeleteFunc(slices.Clone(finished), func(b *workflow.Board) bool { return b.Task })
	var counts []string
	if tasks := len(finished) - len(missions); tasks > 0 {
		counts = append(counts, text.Count(tasks, "task"))
	}
	if len(missions) > 0 {
		counts = append(counts, text.Count(len(missions), "mission"))
	}
	if len(counts) == 0 {
		return
	}
	line := "Finished: " + strings.Join(counts, " and ")
	dropped := slices.DeleteFunc(slices.Clone(finished), func(b *workflow.Board) bool { return b.ByState[status.Done] > 0 })
	if len(dropped) > 0 {
		line += fmt.Sprintf(", %d of them dropped", len(dropped))
	}
	out.Line("\n%s", screen.Dim.Of(line+"."))
}
