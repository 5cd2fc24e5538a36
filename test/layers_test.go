package test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/git-kitty/git-kitty/pkg/"

// layers lists the packages under pkg/, lowest first. A package may import only
// those of its own layer or a lower one. A name that ends in / stands for all below it.
var layers = [][]string{
	{
		"fault", "internal/cache", "internal/epoch", "internal/failpoint", "internal/files", "internal/forge", "internal/forge/", "internal/ident", "internal/interrupt",
		"internal/lock", "internal/nocerts", "internal/pendinglog", "internal/places", "internal/processes", "internal/queue", "internal/screen",
		"internal/programs", "internal/shell", "internal/text", "internal/trailer", "internal/wire", "internal/yamldoc",
	},
	{"status", "ownership", "internal/rights", "internal/subtree", "plan"},
	{"internal/rules/", "internal/settings", "internal/markup", "internal/diffview"},
	{"git", "internal/runs", "internal/edithook"},
	{"internal/speckitty", "project", "store", "binding", "internal/changeset", "internal/commands", "internal/messages", "internal/playbook", "internal/spell", "internal/using"},
	{"internal/facts/history", "internal/facts/lanes", "internal/facts/stack", "internal/facts/landed", "internal/facts/requests", "internal/merging"},
	{"workspace", "internal/facts/", "internal/acts/"},
	{"guard", "reconcile", "workflow", "merge", "audit"},
	{"guide", "charter", "decision", "retrospect", "internal/pulls"},
	{"replicate", "internal/submit", "internal/tasks", "internal/oversight", "internal/errands"},
	{"agents", "upgrade", "runner", "doctor"},
	{"internal/operations", "internal/schema"},
	{"cli", "cli/", "dashboard", "mcp"},
}

// layerOf returns -1 for a package that has no layer.
func layerOf(name string) int {
	if exact := slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, name) }); exact >= 0 {
		return exact
	}
	return slices.IndexFunc(layers, func(layer []string) bool {
		return slices.ContainsFunc(layer, func(folder string) bool { return strings.HasSuffix(folder, "/") && strings.HasPrefix(name, folder) })
	})
}

func TestPackagesKeepToTheirLayers(t *testing.T) {
	t.Parallel()
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list: %v", err)
	}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		name := strings.TrimPrefix(fields[0], module)
		if layerOf(name) < 0 {
			t.Errorf("%s is in no layer", name)
		}
		for _, imported := range fields[1:] {
			if why := forbids(name, imported); why != "" {
				t.Errorf("%s imports %s, but %s", name, imported, why)
			}
		}
	}
}

// forbids says why a package may not import another, or returns "".
func forbids(name, imported string) string {
	ours, isOurs := strings.CutPrefix(imported, module)
	doesIO := slices.Contains([]string{"os", "os/exec", "syscall", "net", "internal/files", "internal/lock", "internal/shell", "internal/cache"}, ours)
	switch {
	case isOurs && layerOf(ours) > layerOf(name):
		return "that is in a higher layer"
	case strings.HasPrefix(name, "internal/rules/") && doesIO:
		return "rules do no I/O"
	case strings.HasPrefix(name, "internal/facts/") && strings.HasPrefix(ours, "internal/acts/"):
		return "gathering facts changes nothing"
	case strings.Contains(imported, "git2go") && name != "git":
		return "only package git may"
	}
	return ""
}

// The forges' clients are slow to start, so only git-kitty-forge links them.
func TestOnlyTheForgeProgramLinksTheClients(t *testing.T) {
	t.Parallel()
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "../cmd/...").Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list: %v", err)
	}
	for line := range strings.Lines(string(out)) {
		program, linked, _ := strings.Cut(line, " ")
		isForge := strings.HasSuffix(program, "/git-kitty-forge")
		for _, client := range []string{"/go-github/", "gitlab.com/gitlab-org/", "code.gitea.io/"} {
			equal(t, program+" links "+client, strings.Contains(linked, client), isForge)
		}
		if isForge {
			equal(t, program+" links libgit2", strings.Contains(linked, "git2go"), false)
		}
	}
}
