PREFIX   ?= /usr/local
VERSION  ?= $(shell git describe --tags --match 'v[0-9]*' --dirty 2>/dev/null || echo v0.1.0-dev)
FUZZTIME ?= 30s

# A shell leaves the ~ of PREFIX=~/.local to us.
ROOT    := "$(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))"
WITH    := scripts/with-libgit2.sh
GO      := $(WITH) go
LDFLAGS := -s -w -X github.com/git-kitty/git-kitty/pkg/cli.version=$(VERSION)

.PHONY: build deps demo test test-backends test-agents lint compat docs cover fuzz soak bench install uninstall dist clean

build: deps
	$(GO) build -trimpath -ldflags '$(LDFLAGS)' -o bin/ ./cmd/...

deps:
	@scripts/deps.sh

demo: build
	@PATH="$(CURDIR)/bin:$$PATH" scripts/demo.sh

test: deps
	$(GO) test -trimpath -count=1 -timeout 20m ./...

# The second run has repositories that libgit2 cannot open.
test-backends: deps
	PATH="$$(scripts/test-tools.sh):$$PATH" $(GO) test -trimpath -count=1 -timeout 30m ./test -run TestScripts
	PATH="$$(scripts/test-tools.sh):$$PATH" KITTY_NEW_FORMATS=1 $(GO) test -trimpath -count=1 -timeout 30m ./test -run TestScripts

test-agents: build
	scripts/test-agents.sh $(AGENTFLAGS)

lint: deps
	$(GO) vet -trimpath -tags agents ./...
	GOFLAGS="$$(go env GOFLAGS) -trimpath" $(WITH) golangci-lint run

compat: deps
	scripts/compat.sh

docs: deps
	$(GO) test -trimpath -count=1 ./test -run 'TestGenerated|TestTheManual' -update

cover: deps
	$(WITH) scripts/cover.sh

fuzz: deps
	@set -e; for package in ./pkg/plan ./pkg/status ./pkg/ownership; do \
		for target in $$($(GO) test $$package -list '^Fuzz' | grep '^Fuzz'); do \
			echo "$$package $$target"; $(GO) test $$package -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME); \
		done; \
	done

soak: deps
	KITTY_SEEDS=12 KITTY_STEPS=300 $(GO) test -trimpath -count=1 -timeout 2h -v ./test -run TestClonesAgree
	KITTY_BACKLOG=50 $(GO) test -trimpath -count=1 -timeout 2h -v ./test -run TestABacklogLands
	KITTY_EVERY_FAILURE=1 $(GO) test -trimpath -count=1 -timeout 2h ./test -skip TestScripts
	KITTY_SEEDS=200 $(GO) test -trimpath -count=1 -timeout 2h ./test/oracle

bench: build
	$(GO) run -trimpath ./test/bench -bin bin $(BENCHFLAGS)

# With sudo, run make first: root may have no Go on its PATH, and then installs what is built.
install: $(if $(shell command -v go),build,bin/git-kitty)
	scripts/install.sh install $(ROOT)

bin/git-kitty:
	$(MAKE) build

uninstall:
	scripts/install.sh uninstall $(ROOT)

dist: build
	scripts/dist.sh '$(VERSION)'

clean:
	rm -rf bin build dist
