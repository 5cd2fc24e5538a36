// Package usage counts what agents have spent, and holds that to a budget.
package usage

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// Usage is what agents have spent, by their own accounts. What an agent does not report is zero.
type Usage struct {
	Input   int64   `json:"input_tokens" jsonschema:"those read from a cache included"`
	Output  int64   `json:"output_tokens"`
	Cost    float64 `json:"cost_usd"`
	Seconds float64 `json:"seconds"`
}

// Tokens returns all of them, in and out.
func (u Usage) Tokens() int64 { return u.Input + u.Output }

// Plus returns the sum.
func (u Usage) Plus(other Usage) Usage {
	return Usage{
		Input:   u.Input + other.Input,
		Output:  u.Output + other.Output,
		Cost:    rounded(u.Cost + other.Cost),
		Seconds: rounded(u.Seconds + other.Seconds),
	}
}

// rounded keeps the noise of binary fractions out of what is stored and shown.
func rounded(x float64) float64 { return math.Round(x*1e6) / 1e6 }

// String is for people, such as "4m10s, 31.2k tokens, $0.42".
func (u Usage) String() string {
	took := time.Duration(u.Seconds * float64(time.Second))
	parts := []string{took.Round(time.Second).String()}
	if u.Tokens() > 0 {
		parts = append(parts, spellTokens(u.Tokens()))
	}
	if u.Cost > 0 {
		parts = append(parts, spellCost(u.Cost))
	}
	return strings.Join(parts, ", ")
}

func spellTokens(n int64) string {
	switch {
	case n >= 1e6:
		return fmt.Sprintf("%.1fM tokens", float64(n)/1e6)
	case n >= 1e4:
		return fmt.Sprintf("%.1fk tokens", float64(n)/1e3)
	}
	return fmt.Sprintf("%d tokens", n)
}

func spellCost(dollars float64) string {
	if dollars < 0.01 {
		return fmt.Sprintf("$%.4f", dollars)
	}
	return fmt.Sprintf("$%.2f", dollars)
}
