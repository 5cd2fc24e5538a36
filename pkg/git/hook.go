package git

import "os"

// StartedByUs reports whether this process is a hook of a git that git kitty ran.
func StartedByUs() bool { return os.Getenv(ownCommandVariable) != "" }
