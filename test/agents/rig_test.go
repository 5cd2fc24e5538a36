//go:build agents

// Package agents runs the real coding agents against a scripted model. make test-agents installs them, and takes the network away.
package agents

import (
	"flag"
	"net"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

var bin = flag.String("bin", "", "folder of git kitty's programs")

// settings is each agent's own, with URL for the model's address. They turn off all that would call home.
var settings = map[string]string{
	".codex/config.toml": `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = {plugins = false, apps = false}
model_providers.scripted = {name = "scripted", base_url = "URL/v1", env_key = "SCRIPTED_KEY", wire_api = "responses", request_max_retries = 0, stream_max_retries = 0}
`,
	".gemini/settings.json": `{` + quiet + `, "model": {"name": "gemini-2.5-pro"}, "security": {"auth": {"selectedType": "gemini-api-key"}}}`,
	".qwen/settings.json": `{` + quiet + `, "model": {"name": "scripted"}, "security": {"auth": {"selectedType": "openai"}},
"modelProviders": {"openai": [{"id": "scripted", "envKey": "SCRIPTED_KEY", "baseUrl": "URL/v1"}]}}`,
	".config/opencode/opencode.json": `{"autoupdate": false, "share": "disabled", "model": "scripted/m", "enabled_providers": ["scripted"],
"provider": {"scripted": {"npm": "@ai-sdk/openai-compatible", "models": {"m": {}}, "options": {"baseURL": "URL/v1", "apiKey": "dummy"}}}}`,
}

const quiet = `"general": {"enableAutoUpdate": false}, "privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false}`

const variables = `SCRIPTED_KEY=dummy TERM=dumb npm_config_offline=true
ANTHROPIC_BASE_URL=URL ANTHROPIC_API_KEY=dummy CLAUDE_CODE_MAX_RETRIES=0
CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 DISABLE_TELEMETRY=1 DISABLE_AUTOUPDATER=1
GOOGLE_GEMINI_BASE_URL=URL GEMINI_API_KEY=dummy
OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_LSP_DOWNLOAD=1 OPENCODE_DISABLE_DEFAULT_PLUGINS=1`

// newMission returns one whose agents talk to a model, from a home of their own.
func newMission(t *testing.T, m *model) sandbox.Mission {
	t.Helper()
	requireOnlyLoopback(t)
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	pointed := strings.NewReplacer("=URL", "="+server.URL, `"URL`, `"`+server.URL).Replace

	work := t.TempDir()
	r := sandbox.Repo{Dir: filepath.Join(work, "repo"), Fatalf: t.Fatalf}
	var err error
	r.Env, err = sandbox.Environment(*bin, filepath.Join(work, "home"))
	r.OK(err)
	r = r.With(strings.Fields(pointed(variables))...)
	for name, content := range settings {
		r.Write("../home/"+name, pointed(content))
	}
	r.Write("README.md", "An app\n")
	return r.Project().Mission("m", "WP01")
}

func requireOnlyLoopback(t *testing.T) {
	t.Helper()
	interfaces, err := net.Interfaces()
	if err != nil {
		t.Fatal(err)
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			t.Fatalf("the agents could reach a network by %s; run this with make test-agents", i.Name)
		}
	}
}
