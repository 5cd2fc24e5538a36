package lock

import (
	"strings"
	"testing"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
)

// becomeChild gives this process the environment that a child would have.
func becomeChild(t *testing.T, entry string) {
	name, value, _ := strings.Cut(entry, "=")
	t.Setenv(name, value)
}

func mustTake(t *testing.T, dir, name string) (release func()) {
	t.Helper()
	release, taken, err := Try(dir, name)
	if err != nil || !taken {
		t.Fatalf("%s is not taken: %v", name, err)
	}
	return release
}

func TestTryDoesNotTakeAHeldLock(t *testing.T) {
	dir := t.TempDir()
	release := mustTake(t, dir, "a")
	_, taken, err := Try(dir, "a")
	if taken || err != nil {
		t.Fatalf("taken %v, error %v", taken, err)
	}
	release()
	mustTake(t, dir, "a")()
}

func TestAChildKnowsOnlyTheHoldThatItWasStartedUnder(t *testing.T) {
	dir := t.TempDir()
	release := mustTake(t, dir, "a")
	defer mustTake(t, dir, "b")()

	fromAnotherOperation := make(chan string)
	go func() { fromAnotherOperation <- ChildEnv() }()
	becomeChild(t, <-fromAnotherOperation)
	if HeldByAncestor(dir, "a") {
		t.Error("the child of another operation would not wait")
	}

	becomeChild(t, ChildEnv())
	_, err := Wait(t.Context(), dir, "a", time.Hour)
	if !fault.Is(err, fault.Busy) {
		t.Errorf("a child is not refused: %v", err)
	}

	release()
	defer mustTake(t, dir, "a")()
	if HeldByAncestor(dir, "a") || !HeldByAncestor(dir, "b") {
		t.Error("a later hold is taken for the ancestor's, or the ancestor's other hold is not")
	}
}

// The holder of b may be waiting for a, which will not be free until the child has ended.
func TestAChildGivesUpOnAnotherProcessesLock(t *testing.T) {
	dir := t.TempDir()
	defer mustTake(t, dir, "a")()
	becomeChild(t, ChildEnv())
	defer mustTake(t, dir, "b")()
	_, err := Wait(t.Context(), dir, "b", time.Hour)
	if !fault.Is(err, fault.Busy) {
		t.Errorf("the wait ended with %v", err)
	}
}
