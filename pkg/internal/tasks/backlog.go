package tasks

import (
	"context"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/mdlist"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// Backlog is the tasks that a list has put on the board.
type Backlog struct {
	Tasks []*workflow.Started `json:"tasks"`
	// Skipped has the titles that were on the board already, and Ticked those that the list calls finished.
	Skipped []string `json:"skipped"`
	Ticked  []string `json:"ticked"`
	fault.Notes
}

// FromList puts each item of a Markdown list on the board, as a request like the given one.
// Items that are there already are left out, so the list can be given again once it has grown.
func FromList(ctx context.Context, s *store.Store, file string, markdown []byte, like workflow.TaskRequest) (*Backlog, error) {
	items := mdlist.Items(markdown)
	if len(items) == 0 {
		return nil, fault.InFile(fault.FileInvalid, file, 0, "has no list; start a line for each task with - and a space").Try("git kitty help task")
	}
	onBoard, err := openTitles(s, like.Mission)
	if err != nil {
		return nil, err
	}

	backlog := &Backlog{}
	like.Later = true
	for _, item := range items {
		switch {
		case item.Ticked:
			backlog.Ticked = append(backlog.Ticked, item.Title)
		case onBoard[item.Title] > 0:
			onBoard[item.Title]--
			backlog.Skipped = append(backlog.Skipped, item.Title)
		default:
			like.Title, like.Body = item.Title, item.Body
			planned, err := workflow.StartTask(ctx, s, like)
			if err != nil {
				return nil, stoppedAt(file, item, err)
			}
			backlog.Tasks = append(backlog.Tasks, planned)
		}
	}
	return backlog, nil
}

func stoppedAt(file string, item mdlist.Item, err error) error {
	problem := fault.From(err)
	return fault.InFile(problem.Code, file, item.Line, "%s\nThe items before this one are on the board, and will not be added twice", problem.Message).Try(problem.Hint)
}

// openTitles counts the titles of a mission's unfinished work or, with none named, those of the unfinished tasks.
func openTitles(s *store.Store, mission string) (map[string]int, error) {
	titlesOf := func(m *store.Mission) (titles []string) {
		for _, wp := range m.Plan.WPs {
			if m.PlanEvent != "" && !m.Of(wp).State.Final() {
				titles = append(titles, wp.Title)
			}
		}
		return titles
	}

	var titles []string
	if mission != "" {
		m, err := s.Find(mission)
		if err != nil {
			return nil, err
		}
		titles = titlesOf(m)
	} else {
		all, err := store.All(s, func(_ *store.Store, _ store.Name, m *store.Mission, err error) []string {
			if err != nil || !m.Plan.Task {
				return nil
			}
			return titlesOf(m)
		})
		if err != nil {
			return nil, err
		}
		titles = slices.Concat(all...)
	}

	count := map[string]int{}
	for _, title := range titles {
		count[title]++
	}
	return count, nil
}
