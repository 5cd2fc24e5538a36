// Command git-kitty-dashboard is git kitty dashboard. It has the MCP server too, so that
// git-kitty-mcp can be installed as a link to it.
package main

import (
	"github.com/git-kitty/git-kitty/pkg/cli"
	"github.com/git-kitty/git-kitty/pkg/dashboard"
	"github.com/git-kitty/git-kitty/pkg/mcp"
)

func main() {
	cli.Servers{Dashboard: dashboard.Serve, ActingDashboard: dashboard.ServeActing, MCP: mcp.Serve}.Main("dashboard")
}
