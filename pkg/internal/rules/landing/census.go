package landing

// Census counts the files of a change by what some commit has of each.
type Census struct {
	// Present files have the change, perhaps among others.
	Present int
	// Missing files have none of it.
	Missing int
	// Edited files differ on the same lines, so their content proves neither.
	Edited int
}

// All reports whether the whole change is there.
func (c Census) All() bool { return c.Missing == 0 && c.Edited == 0 }

// None reports whether there is a change, and nothing of it is there.
func (c Census) None() bool { return c.Missing > 0 && c.Present == 0 && c.Edited == 0 }
