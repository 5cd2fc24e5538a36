// Package epoch counts the occasions on which this process may have changed
// the repository or learned of a change: a program has ended, a lock has
// changed hands, or a file was written. What was read in an earlier epoch must
// be read again.
package epoch

import "sync/atomic"

var current atomic.Uint64

// Now returns the present epoch.
func Now() uint64 { return current.Load() }

// Advance begins a new one.
func Advance() { current.Add(1) }
