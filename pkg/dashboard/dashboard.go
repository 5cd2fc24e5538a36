// Package dashboard serves a project's missions as web pages on which a person reviews and
// decides. They are made on the server, work without scripts, and with them follow every change.
package dashboard

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/markup"
	"github.com/git-kitty/git-kitty/pkg/project"
)

//go:embed assets
var assets embed.FS

// Serve serves the project that dir is in, read-only, on a port of 127.0.0.1, until the
// context ends. Port 0 is any free one. ready is given the address.
func Serve(ctx context.Context, dir string, port uint16, ready func(url string)) error {
	return serve(ctx, dir, port, "", ready)
}

// ServeActing is Serve with a second address, which has a secret and whose pages can act.
func ServeActing(ctx context.Context, dir string, port uint16, ready func(url, actionURL string)) error {
	secret := rand.Text()
	return serve(ctx, dir, port, secret, func(url string) { ready(url, url+actingPrefix+secret+"/") })
}

func serve(ctx context.Context, dir string, port uint16, secret string, ready func(url string)) error {
	st, err := newSite(ctx, dir, secret)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return fault.New(fault.PortUnavailable, "cannot serve on port %d: %w", port, errors.Unwrap(err)).Try("git kitty dashboard --port 0")
	}
	server := &http.Server{Handler: guard(st.routes()), ReadHeaderTimeout: 10 * time.Second}
	defer st.jobs.running.Wait() // they are interrupted too, and put things in order
	defer context.AfterFunc(ctx, func() { server.Close() })()
	ready("http://" + listener.Addr().String())
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func newSite(ctx context.Context, dir, secret string) (*site, error) {
	p, err := project.Locate(dir)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	if here := p.Repo.Here(); here != nil && project.IsOurs(here) { // a merge from a page may remove that
		dir = p.Root
	}
	return &site{dir: dir, secret: secret, templates: parseTemplates(), watch: newWatch(p), jobs: &jobs{ctx: ctx}}, nil
}

func (st *site) routes() http.Handler {
	const mission, work = "/missions/{mission}/", "/missions/{mission}/work/{wp}/"
	mux := http.NewServeMux()
	mux.Handle("GET /assets/", http.FileServerFS(assets))
	mux.HandleFunc("GET "+markup.DiagramPage+"mermaid.js", serveMermaid)
	for address, handler := range map[string]http.Handler{
		"/{$}":                      st.page("overview", st.overview),
		"/pictures/{id}/{name...}":  st.page("", picture),
		mission + "{$}":             st.page("board", ofMission(board)),
		mission + "graph":           st.page("graph", ofMission(graph)),
		mission + "owners":          st.page("owners", ofMission(owners)),
		mission + "history":         st.page("history", ofMission(history)),
		mission + "files/{file...}": st.page("document", ofMission(missionFile)),
		mission + "tree/{file...}":  st.page("document", ofMission(committedFile)),
		work + "{$}":                st.page("prompt", ofMission(prompt)),
		work + "diff":               st.page("diff", ofMission(diff)),
		work + "reviews":            st.page("history", ofMission(reviews)),
		work + "history":            st.page("history", ofMission(history)),
		work + "output":             st.page("output", ofMission(output)),
	} {
		mux.Handle("GET "+address, handler)
		mux.Handle("GET "+actingPrefix+"{secret}"+address, st.withSecret(handler))
	}
	mux.Handle("POST "+actingPrefix+"{secret}/do/{action}", st.withSecret(fromOurPages(http.HandlerFunc(st.act))))
	return mux
}

// serveMermaid sends the library as it is kept, compressed, which every browser takes.
func serveMermaid(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	w.Header().Set("Content-Encoding", "gzip")
	http.ServeFileFS(w, r, assets, "assets/diagram/mermaid.js.gz")
}
