// Command git-kitty-dashboard is git kitty dashboard.
package main

import (
	"github.com/git-kitty/git-kitty/pkg/cli"
	"github.com/git-kitty/git-kitty/pkg/dashboard"
)

func main() {
	cli.Servers{Dashboard: dashboard.Serve, ActingDashboard: dashboard.ServeActing}.Main("dashboard")
}
