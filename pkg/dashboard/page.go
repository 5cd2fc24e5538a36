package dashboard

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

//go:embed templates
var templateFiles embed.FS

type site struct {
	dir string
	// secret is empty if nobody may act.
	secret    string
	templates *template.Template
	watch     *watch
	jobs      *jobs
	listed    boardsCache
}

// page is a request, and what its template is given.
type page struct {
	s *store.Store
	*http.Request
	m  *store.Mission
	wp *plan.WP
	// folder is the mission's on disk.
	folder string

	Project, Title string
	// Base is what addresses begin with. It is set if the page can act.
	Base string
	Jobs []job
	// Board is nil on the list of missions, and Card on all but a work package's pages.
	Board     *workflow.Board
	Card      *workflow.Card
	Tabs      []link
	Questions []question
	// Content is the part that only this page has.
	Content any
}

type link struct {
	Text, URL string
	Current   bool
}

// page makes a handler of a template and of the function that finds its content.
// The ETag lets an open page ask often whether it has changed.
func (st *site) page(name string, content func(*page) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		p := &page{Request: r, Base: baseOf(r)}
		last := st.watch.lastSent(r.RequestURI)
		now := sentPage{stamp: st.watch.stamp(last.folder)}
		if p.Base != "" {
			var version int
			p.Jobs, version = st.jobs.snapshot()
			now.stamp += strconv.Itoa(version)
		}
		if now.stamp == last.stamp && r.Header.Get("If-None-Match") == last.etag {
			w.WriteHeader(http.StatusNotModified)
			return
		}

		body, err := st.make(w.Header(), p, name, content)
		if err != nil {
			st.fail(w, p, fault.From(err))
			return
		}
		now.etag, now.folder = fmt.Sprintf(`"%x"`, sha256.Sum256(body)), p.folder
		st.watch.remember(r.RequestURI, now)
		w.Header().Set("ETag", now.etag)
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
	}
}

func (st *site) make(header http.Header, p *page, name string, content func(*page) (any, error)) (_ []byte, err error) {
	header.Set("Content-Type", "text/html; charset=utf-8")
	if p.s, err = store.Open(st.dir); err != nil {
		return nil, err
	}
	defer p.s.Close()
	p.Project = filepath.Base(p.s.Root)
	if p.Content, err = content(p); err != nil {
		return nil, err
	}
	if raw, isRaw := p.Content.(rawFile); isRaw {
		header.Set("Content-Type", raw.kind)
		header.Set("Content-Security-Policy", raw.policy())
		return raw.data, nil
	}
	var body bytes.Buffer
	err = st.templates.ExecuteTemplate(&body, name, p)
	return body.Bytes(), err
}

func (st *site) fail(w http.ResponseWriter, p *page, e *fault.Error) {
	code := http.StatusInternalServerError
	if slices.Contains([]fault.Code{fault.MissionNotFound, fault.MissionAmbiguous, fault.WPNotFound, fault.ArtifactMissing, fault.CommitMissing}, e.Code) {
		code = http.StatusNotFound
	}
	w.WriteHeader(code)
	p.Content = e
	_ = st.templates.ExecuteTemplate(w, "error", p) // the status has said it already
}

// The tabs, with their addresses below that of a mission or a work package.
var (
	missionTabs = []link{
		{Text: "Board", URL: ""},
		{Text: "Graph", URL: "graph"},
		{Text: "Owners", URL: "owners"},
		{Text: "History", URL: "history"},
	}
	documentTabs = []link{
		{Text: "Spec", URL: "files/" + plan.SpecFile},
		{Text: "Plan", URL: "files/" + plan.PlanFile},
		{Text: "Files", URL: "files/"},
	}
	workTabs = []link{
		{Text: "Prompt", URL: ""},
		{Text: "Diff", URL: "diff"},
		{Text: "Reviews", URL: "reviews"},
		{Text: "History", URL: "history"},
		{Text: "Output", URL: "output"},
	}
)

// ofMission finds the mission and the work package that a page's address names.
func ofMission(content func(*page) (any, error)) func(*page) (any, error) {
	return func(p *page) (_ any, err error) {
		if p.m, err = p.s.Find(p.PathValue("mission")); err != nil {
			return nil, err
		}
		if p.Board, err = workflow.Status(p.s, workflow.StatusRequest{Selector: p.selector()}); err != nil {
			return nil, err
		}
		p.Title, p.folder = p.Board.Name, p.m.Dir()
		tabs := missionTabs
		if !p.m.Plan.Task {
			tabs = slices.Concat(missionTabs, documentTabs)
		}
		p.setTabs(p.Home(), tabs)
		if code := p.PathValue("wp"); code != "" {
			if p.wp, err = binding.Lookup(p.m, code); err != nil {
				return nil, err
			}
			p.Card, p.Title = p.CardOf(p.wp.Code), string(p.wp.Code)+" "+p.wp.Title
			p.setTabs(p.Work(p.wp.Code), workTabs)
		}
		p.Questions = openQuestions(p.m, p.Subject())
		return content(p)
	}
}

func (p *page) selector() binding.Selector {
	sel := binding.Selector{Mission: p.PathValue("mission")}
	if p.wp != nil {
		sel.WP = string(p.wp.Code)
	}
	return sel
}

// setTabs takes tabs whose addresses are below base. The current tab is
// the one with the longest address that leads to the page.
func (p *page) setTabs(base string, tabs []link) {
	p.Tabs = nil
	// The address may name the mission by any handle, so only what follows is compared.
	parts := strings.SplitN(p.URL.Path, "/", strings.Count(base, "/")+1)
	below, current := parts[len(parts)-1], 0
	for i, tab := range tabs {
		p.Tabs = append(p.Tabs, link{Text: tab.Text, URL: base + tab.URL})
		if strings.HasPrefix(below, tab.URL) && len(tab.URL) > len(tabs[current].URL) {
			current = i
		}
	}
	p.Tabs[current].Current = true
}

func missionPath(slug string) string { return "/missions/" + url.PathEscape(slug) + "/" }

func workPath(code status.Code) string { return "work/" + url.PathEscape(string(code)) + "/" }

// Home returns the address of the mission's board.
func (p *page) Home() string { return p.Base + missionPath(p.Board.Slug) }

// Work returns the address of one of the mission's work packages.
func (p *page) Work(code status.Code) string { return p.Home() + workPath(code) }

// CardOf returns a work package's card, or nil.
func (p *page) CardOf(code status.Code) *workflow.Card { return cardOf(p.Board, code) }

func cardOf(board *workflow.Board, code status.Code) *workflow.Card {
	if i := slices.IndexFunc(board.Cards, func(c workflow.Card) bool { return c.Code == code }); i >= 0 {
		return &board.Cards[i]
	}
	return nil
}

// Subject returns what the page is about.
func (p *page) Subject() subject {
	return subject{Base: p.Base, Mission: p.Board.MissionSummary, Card: p.Card}
}

func parseTemplates() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"missionPath": missionPath,
		"join":        strings.Join,
		"words":       func(name any) string { return strings.ReplaceAll(fmt.Sprint(name), "_", " ") },
		"approved":    func(m workflow.MissionSummary) int { return m.ByState[status.Approved] },
		"bar":         bar,
		"short":       func(commit string) string { return git.OID(commit).Short() },
		"when": func(stamp string) string {
			if t, ok := status.ParseTime(stamp); ok {
				return t.Local().Format("2006-01-02 15:04")
			}
			return stamp
		},
	}).ParseFS(templateFiles, "templates/*.html"))
}
