package bisect

import (
	"math/bits"
	"testing"
)

func TestTheFirstBadPartIsFoundInFewRuns(t *testing.T) {
	t.Parallel()
	for n := 1; n <= 40; n++ {
		for bad := 0; bad <= n; bad++ {
			tried := map[int]bool{n: true}
			got, err := FirstFailing(n, func(length int) (bool, error) {
				if tried[length] {
					t.Errorf("of %d parts, the first %d were tried twice", n, length)
				}
				tried[length] = true
				return length < bad, nil
			})
			if got != bad || err != nil {
				t.Errorf("of %d parts, number %d is bad, but it found %d (%v)", n, bad, got, err)
			}
			if tried[0] && bad > 1 {
				t.Errorf("of %d parts, number %d is bad, and the base was tried for nothing", n, bad)
			}
			if most := bits.Len(uint(n-1)) + 1; len(tried)-1 > most {
				t.Errorf("of %d parts, finding number %d took %d runs, and not %d", n, bad, len(tried)-1, most)
			}
		}
	}
}

func TestAPartThatMendsTheBaseIsNotBlamed(t *testing.T) {
	t.Parallel()
	mendedByTheFirstAndBrokenByTheFourth := func(length int) (bool, error) { return length >= 1 && length < 4, nil }
	if got, _ := FirstFailing(4, mendedByTheFirstAndBrokenByTheFourth); got != 4 {
		t.Errorf("it found %d, and not 4", got)
	}
}
