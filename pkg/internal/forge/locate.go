package forge

import (
	"net/url"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// HelpCommand explains how to name a forge and give it a token. It is the hint where no command can mend things.
const HelpCommand = "git kitty help submit"

// Remotes is what git's configuration says about the forge.
type Remotes struct {
	// Base has the URLs of the remote that takes the requests: after insteadOf, and then as configured.
	Base []string
	// Head has those of the remote with the branches. Without any, that is Base.
	Head []string
	// Kind is git config kitty.forge.
	Kind string
	// Site is git config kitty.forgeUrl.
	Site string
}

// Locate works out the forge and the repository. If there is none, the error is fault.ForgeUnknown.
func Locate(r Remotes) (Place, error) {
	kind, err := parseKind(r.Kind)
	if err != nil {
		return Place{}, err
	}
	base := firstOnNetwork(r.Base)
	head := base
	if len(r.Head) > 0 {
		head = firstOnNetwork(r.Head)
	}
	if base == nil || head == nil {
		return Place{}, unknown("the remote's URL names no forge; use git remote set-url to give it the forge's https or ssh URL")
	}
	site, err := siteOf(base, head, r.Site)
	if err != nil {
		return Place{}, err
	}
	if kind == "" {
		public, isPublic := publicForgeAt(site.Host)
		if !isPublic {
			return Place{}, unknown("%s is not a known forge; set git config kitty.forge to github, gitlab, gitea or forgejo", site.Host)
		}
		kind = public.kind
	}

	prefix, repo := splitPath(kind, base, site)
	_, headRepo := splitPath(kind, head, site)
	if repo == "" || headRepo == "" {
		return Place{}, unknown("the remote's URL names no repository on %s; use git remote set-url to make it end in OWNER/NAME", site.Host)
	}
	if r.Site == "" {
		site.Path = prefix
	}
	return Place{
		Kind:          kind,
		Site:          site.String(),
		Repo:          repo,
		HeadRepo:      headRepo,
		CredentialURL: credentialURL(site, repo, base, head),
	}, nil
}

func unknown(format string, args ...any) error {
	return fault.New(fault.ForgeUnknown, format, args...).Try(HelpCommand)
}

// parseKind returns "" if the setting is empty.
func parseKind(setting string) (Kind, error) {
	name := strings.ToLower(strings.TrimSpace(setting))
	switch name {
	case "", "github", "gitlab", "gitea":
		return Kind(name), nil
	case "forgejo":
		return Gitea, nil
	case "none":
		return "", unknown("git config kitty.forge is none; to use a forge, set it to github, gitlab, gitea or forgejo")
	}
	e := fault.New(fault.Usage, "git config kitty.forge must be github, gitlab, gitea, forgejo or none")
	meant := text.Nearest(name, []string{"github", "gitlab", "gitea", "forgejo", "none"})
	if meant == "" {
		return "", e.Try(HelpCommand)
	}
	return "", e.Try("git config kitty.forge " + meant)
}

// siteOf returns the forge's address on the web. It has a path only if the setting gives one.
func siteOf(base, head *url.URL, setting string) (*url.URL, error) {
	if setting != "" {
		return parseSite(setting)
	}
	site, headSite := webOrigin(base), webOrigin(head)
	if site.Hostname() != headSite.Hostname() {
		return nil, unknown("the branches go to %s and the requests to %s; if those are one forge, set git config kitty.forgeUrl to its web address",
			headSite.Hostname(), site.Hostname())
	}
	return site, nil
}

func parseSite(setting string) (*url.URL, error) {
	given := parseRemote(setting)
	if given == nil || !isWeb(given) {
		return nil, fault.New(fault.Usage, "git config kitty.forgeUrl must be a web address, such as https://git.example.com").Try(HelpCommand)
	}
	site := webOrigin(given)
	site.Path = strings.TrimRight(given.Path, "/")
	return site, nil
}

// splitPath divides a remote's path into the folder that the forge is served from, and the repository.
// The repository is "" if the path is too short for one.
func splitPath(kind Kind, remote, site *url.URL) (prefix, repo string) {
	path := strings.TrimSuffix(strings.TrimRight(remote.Path, "/"), ".git")
	if kind == GitLab && isWeb(remote) {
		path = strings.TrimPrefix(path, site.Path+"/")
	}
	segments := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	if len(segments) < 2 || slices.Contains(segments, "..") {
		return "", ""
	}
	// Groups nest on GitLab, so only kitty.forgeUrl can tell a folder from a group.
	if kind == GitLab {
		return "", strings.Join(segments, "/")
	}
	owner := len(segments) - 2
	for _, folder := range segments[:owner] {
		prefix += "/" + folder
	}
	return prefix, strings.Join(segments[owner:], "/")
}

// credentialURL prefers a remote's own URL, since git has stored its credentials under that.
// A remote at another address is passed over, so that its password stays there.
func credentialURL(site *url.URL, repo string, base, head *url.URL) string {
	isAtSite := func(remote *url.URL) bool {
		origin := webOrigin(remote)
		return remote.Scheme == site.Scheme && origin.Host == site.Host
	}
	onlyHeadHasPassword := hasPassword(head) && !hasPassword(base)
	switch {
	case isAtSite(head) && onlyHeadHasPassword:
		return head.String()
	case isAtSite(base):
		return base.String()
	}
	return site.String() + "/" + repo + ".git"
}
