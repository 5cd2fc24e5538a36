package queue

// The reasons why work is held, and does not land. Programs read them, so none may change.
const (
	HeldByConflict   = "conflict"
	HeldByTests      = "tests_failed"
	HeldByDependency = "dependency"
	HeldAsNotReady   = "not_ready"
)
