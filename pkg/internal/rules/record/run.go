package record

import "github.com/git-kitty/git-kitty/pkg/internal/rules/usage"

// Turn says that one call of the record's actor by run has ended, and what it used.
type Turn struct {
	// ID keeps it from being counted twice.
	ID    string `json:"turn_id"`
	Role  string `json:"role"`
	Round int    `json:"round"`
	// Preset is empty for a plain command line.
	Preset string      `json:"preset,omitempty"`
	Usage  usage.Usage `json:"usage"`
	Note   string      `json:"note"`
}

// Idea is what a mission that run plans was started from.
type Idea struct {
	Note string `json:"note"`
}

// GivingUp says why run has left a work package to a person. It holds until the work next moves.
type GivingUp struct {
	Note string `json:"note"`
}
