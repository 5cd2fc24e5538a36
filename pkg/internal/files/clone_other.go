//go:build !darwin

package files

// clone leaves it to io.Copy, which shares the blocks by itself.
func clone(_, _ string) bool { return false }
