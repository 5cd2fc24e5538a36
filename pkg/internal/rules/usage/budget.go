package usage

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
)

// Budget is a limit on either cost or tokens. The zero Budget is none.
type Budget struct {
	Cost   float64
	Tokens int64
}

var budgetForm = regexp.MustCompile(`^(\$?)\s*([0-9]*\.?[0-9]+)\s*([km]?)\s*(usd|\$|tokens?|)$`)

// ParseBudget reads a budget as people type it: 5, $5 and 5usd are dollars, and 900tokens, 500k and 2M are tokens.
func ParseBudget(typed string) (Budget, error) {
	// Whoever types a large number without a unit probably means tokens, and must not be given that many dollars.
	const mostBareDollars = 999

	parts := budgetForm.FindStringSubmatch(strings.ToLower(strings.TrimSpace(typed)))
	if parts == nil {
		return Budget{}, errors.New("give dollars as 5 or 2.50usd, or tokens as 500k, 2M or 9000tokens")
	}
	sign, scale, unit := parts[1], parts[3], parts[4]
	amount, _ := strconv.ParseFloat(parts[2], 64) // the form admits only numbers
	amount *= map[string]float64{"": 1, "k": 1e3, "m": 1e6}[scale]

	saysCost := sign != "" || unit == "usd" || unit == "$"
	saysTokens := strings.HasPrefix(unit, "token") || (scale != "" && !saysCost)
	switch {
	case saysCost && saysTokens:
		return Budget{}, errors.New("it is either dollars or tokens")
	case amount <= 0, saysTokens && amount < 1:
		return Budget{}, errors.New("it must be more than nothing")
	case saysTokens:
		return Budget{Tokens: int64(min(amount, 1e18))}, nil
	case !saysCost && amount > mostBareDollars:
		return Budget{}, errors.New("add usd or tokens to a number this large")
	}
	return Budget{Cost: amount}, nil
}

// IsSpent reports whether the limit has been reached.
func (b Budget) IsSpent(spent Usage) bool {
	costReached := b.Cost > 0 && spent.Cost >= b.Cost
	tokensReached := b.Tokens > 0 && spent.Tokens() >= b.Tokens
	return costReached || tokensReached
}

func (b Budget) String() string {
	if b.Cost > 0 {
		return spellCost(b.Cost)
	}
	return spellTokens(b.Tokens)
}
