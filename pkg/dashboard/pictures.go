package dashboard

import (
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
)

// rawFile is the content of a page that is sent as it is.
type rawFile struct {
	kind string
	data []byte
}

const pdfKind = "application/pdf"

// rawKinds are those that a browser shows by itself. Any other file is shown as text.
var rawKinds = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp",
	".avif": "image/avif", ".ico": "image/x-icon", ".svg": "image/svg+xml", ".pdf": pdfKind,
}

func rawKindOf(name string) string { return rawKinds[strings.ToLower(path.Ext(name))] }

func isPicture(name string) bool { return strings.HasPrefix(rawKindOf(name), "image/") }

func (f rawFile) policy() string {
	if f.kind == pdfKind {
		return pdfPolicy
	}
	return picturePolicy
}

func pictureURL(blob git.OID, name string) string {
	return "/pictures/" + string(blob) + "/" + url.PathEscape(path.Base(name))
}

// picture serves one that a diff shows.
func picture(p *page) (any, error) {
	id, name := git.OID(p.PathValue("id")), p.PathValue("name")
	if !isPicture(name) || !isObject(p, id) {
		return nil, fault.New(fault.ArtifactMissing, "there is no such picture")
	}
	data, err := p.s.Repo.Blob(name, id)
	return rawFile{kind: rawKindOf(name), data: data}, err
}

var objectID = regexp.MustCompile(`^[0-9a-f]{40,64}$`)

// isObject checks an id from an address, before it becomes an argument of git's.
func isObject(p *page, id git.OID) bool { return objectID.MatchString(string(id)) && p.s.Repo.Has(id) }
