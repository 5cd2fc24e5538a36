package queue

import "github.com/git-kitty/git-kitty/pkg/fault"

// The reasons why work is held, and does not land. Programs read them, so none may change.
const (
	HeldByConflict   = "conflict"
	HeldByTests      = "tests_failed"
	HeldByDependency = "dependency"
	HeldAsNotReady   = "not_ready"
)

// HasMovedOn reports whether work could not be sent back because it is no longer the approved work that failed.
func HasMovedOn(refusal error) bool {
	return fault.Is(refusal, fault.IllegalTransition) || fault.Is(refusal, fault.ApprovalStale)
}
