package runs

import (
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
)

func TestARunThatEndsIsNeverListedAsKilled(t *testing.T) {
	t.Parallel()
	registry := Registry{CommonDir: t.TempDir()}
	var isOver atomic.Bool
	var watcher sync.WaitGroup
	defer watcher.Wait()
	defer isOver.Store(true)
	watcher.Go(func() {
		for !isOver.Load() {
			_, killed := registry.List()
			if len(killed) > 0 {
				t.Errorf("run %s is listed as killed", killed[0].ID)
				return
			}
		}
	})
	for i := range 500 {
		leave, err := registry.Enter(Run{ID: strconv.Itoa(i)})
		if err != nil {
			t.Fatal(err)
		}
		leave()
	}
}
