#!/bin/sh
# Installs the five coding agents that run knows by name, and tests each against a scripted
# model. They get no network but loopback, no variable of yours, and a home of their own.
# Arguments go to the test. Remove build/agents to try the latest versions.
set -eu
cd "$(dirname "$0")/.."
agents=$PWD/build/agents
modules=$agents/npm/node_modules

if [ "$(uname -s)" != Linux ]; then
	echo "This needs Linux, to take the network away from the agents." >&2
	exit 1
fi
scripts/deps.sh >/dev/null

if [ ! -e "$agents/bin/qwen" ]; then
	mkdir -p "$agents/bin"
	if ! node -e 'process.exit(parseInt(process.versions.node) < 22)' 2>/dev/null; then
		command -v micromamba >/dev/null || { echo "Install Node.js 22 or later, or micromamba." >&2; exit 1; }
		micromamba create --yes --quiet --prefix "$agents/node" --override-channels --channel conda-forge nodejs
		PATH=$agents/node/bin:$PATH
	fi
	npm install --ignore-scripts --no-audit --no-fund --prefix "$agents/npm" \
		@anthropic-ai/claude-code @openai/codex @google/gemini-cli opencode-ai @qwen-code/qwen-code
	# Two of them would pick their own binary in an install script.
	platform=linux-$(node -p process.arch)
	ln -sf "$(node -p process.execPath)" "$modules/@anthropic-ai/claude-code-$platform/claude" "$modules/opencode-$platform/bin/opencode" \
		"$modules/.bin/codex" "$modules/.bin/gemini" "$modules/.bin/qwen" "$agents/bin"
fi

scripts/with-libgit2.sh go test -trimpath -tags agents -c -o "$agents/agents.test" ./test/agents
ip=$(PATH=$PATH:/usr/sbin:/sbin command -v ip) || { echo "Install iproute2." >&2; exit 1; }
as_root=$([ "$(id -u)" = 0 ] || echo --map-root-user)
# shellcheck disable=SC2016,SC2086 # the inner shell expands these, and as_root may be no word
exec unshare $as_root --net sh -ec '"$0" link set lo up; exec "$@"' "$ip" \
	env -i PATH="$agents/bin:$(dirname "$(command -v git)"):/usr/bin:/bin" \
	"$agents/agents.test" -bin "$PWD/bin" -test.v -test.timeout 30m "$@"
