package workflow

import (
	"github.com/git-kitty/git-kitty/pkg/internal/queue"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Queue is what the clone's merges are doing.
type Queue struct {
	// Testing is the work in the tree that is being tested, or was last.
	Testing []About         `json:"testing"`
	Waiting []QueuedRequest `json:"waiting"`
}

// QueuedRequest is a merge that waits for the next batch.
type QueuedRequest struct {
	Place int `json:"place"`
	// Mission is "" for all of them, and WPs is empty unless the request names some.
	Mission string   `json:"mission_slug"`
	WPs     []string `json:"wp_ids"`
	Agent   string   `json:"agent"`
}

// readQueue returns nil if no merge is running or waiting.
func readQueue(s *store.Store) *Queue {
	entries := queue.Queue{CommonDir: s.Repo.CommonDir}.Entries()
	if len(entries) == 0 {
		return nil
	}
	q := &Queue{}
	leader, waiting := queue.Split(entries)
	if leader != nil {
		for _, work := range leader.Activity.Testing {
			q.Testing = append(q.Testing, About{Mission: work.Mission, WP: status.Code(work.WP)})
		}
	}
	for i, entry := range waiting {
		q.Waiting = append(q.Waiting, QueuedRequest{Place: i + 1, Mission: entry.Mission, WPs: entry.WPs, Agent: entry.Agent})
	}
	return q
}
