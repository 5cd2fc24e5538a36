package dashboard

import (
	"crypto/subtle"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/markup"
)

// actingPrefix leads to the same pages with their forms. The secret is in the address, since
// a cookie would go to every port of this machine, and would make the plain address act too.
const actingPrefix = "/act/"

const (
	pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
	diagramPolicy = "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'self'; sandbox allow-scripts"
	// picturePolicy also holds for an SVG that is opened by itself.
	picturePolicy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"
	// pdfPolicy has no sandbox, in which browsers show none. Their viewers have origins of their own.
	pdfPolicy = "script-src 'none'; frame-ancestors 'none'"
)

// guard keeps other sites out. A page elsewhere can point a name of its own at
// 127.0.0.1, so the name in Host must be this machine's. Any port will do, since
// a tunnel may have changed it.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", pagePolicy)
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin") // under no-referrer, a form would name no origin
		h.Set("Cache-Control", "no-cache")
		if strings.HasPrefix(r.URL.Path, markup.DiagramPage) { // its frame counts as another origin
			h.Set("Content-Security-Policy", diagramPolicy)
			h.Del("Cross-Origin-Resource-Policy")
		}
		if !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, (&url.URL{Host: r.Host}).Hostname()) {
			http.Error(w, "This dashboard answers only to 127.0.0.1 and localhost.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// withSecret lets a request in only if its address has the secret of this start.
func (st *site) withSecret(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		isRight := st.secret != "" && subtle.ConstantTimeCompare([]byte(r.PathValue("secret")), []byte(st.secret)) == 1
		if !isRight {
			http.Error(w, "This address cannot act. Each start of git kitty dashboard prints a new one.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// fromOurPages lets a request in only if the browser says that one of our own pages has sent it.
func fromOurPages(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Origin") != "http://"+r.Host {
			http.Error(w, "Only the dashboard's own pages can act.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// baseOf returns what the addresses on a request's page begin with.
func baseOf(r *http.Request) string {
	if secret := r.PathValue("secret"); secret != "" {
		return actingPrefix + secret
	}
	return ""
}
