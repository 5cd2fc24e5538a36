// Package bisect finds the work that makes a batch fail its tests.
package bisect

// FirstFailing is given a batch of n parts that has failed. It returns a length k for
// which the first k parts fail and the first k-1 pass, so that part k is at fault, alone or
// with earlier ones. It returns 0 if what the batch was built on fails by itself. That is
// tried only when the first part would otherwise be blamed.
func FirstFailing(n int, passes func(length int) (bool, error)) (int, error) {
	passing, failing := 0, n
	for failing-passing > 1 {
		middle := (passing + failing) / 2
		ok, err := passes(middle)
		if err != nil {
			return 0, err
		}
		if ok {
			passing = middle
		} else {
			failing = middle
		}
	}
	if passing > 0 {
		return failing, nil
	}
	baseIsSound, err := passes(0)
	if err != nil || !baseIsSound {
		return 0, err
	}
	return failing, nil
}
