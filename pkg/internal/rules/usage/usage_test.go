package usage

import "testing"

func TestParseBudget(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]Budget{
		"5":          {Cost: 5},
		"$5":         {Cost: 5},
		" 2.50 USD ": {Cost: 2.5},
		"$2k":        {Cost: 2000},
		"500k":       {Tokens: 500_000},
		"1.5M":       {Tokens: 1_500_000},
		"900 tokens": {Tokens: 900},
		// These are refused.
		"50000": {}, "0": {}, "-1": {}, "$5 tokens": {}, "0.5tokens": {}, "2,50": {}, "lots": {},
	} {
		got, err := ParseBudget(typed)
		if got != want || (err != nil) != (want == Budget{}) {
			t.Errorf("%q: got %+v, %v; want %+v", typed, got, err, want)
		}
	}
}

func TestIsSpent(t *testing.T) {
	t.Parallel()
	spent := Usage{Input: 90, Output: 10, Cost: 0.1}.Plus(Usage{Cost: 0.7})
	for budget, want := range map[Budget]bool{
		{}:            false,
		{Cost: 0.8}:   true,
		{Cost: 0.81}:  false,
		{Tokens: 100}: true,
		{Tokens: 101}: false,
	} {
		if got := budget.IsSpent(spent); got != want {
			t.Errorf("%+v: got %v", budget, got)
		}
	}
}

func TestString(t *testing.T) {
	t.Parallel()
	for used, want := range map[Usage]string{
		{Seconds: 1.4}: "1s",
		{Seconds: 250, Input: 31_000, Output: 200, Cost: 0.421}: "4m10s, 31.2k tokens, $0.42",
		{Input: 2_500_000, Cost: 0.0012}:                        "0s, 2.5M tokens, $0.0012",
	} {
		if got := used.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
