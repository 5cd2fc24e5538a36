package forge

import (
	"net/url"
	"strings"
)

// firstOnNetwork returns the first of a remote's URLs that names a host, or nil.
func firstOnNetwork(candidates []string) *url.URL {
	for _, candidate := range candidates {
		remote := parseRemote(candidate)
		if remote != nil {
			return remote
		}
	}
	return nil
}

// parseRemote reads any of git's forms of a URL that names a host. For all else it returns nil.
func parseRemote(raw string) *url.URL {
	if !strings.Contains(raw, "://") {
		raw = fromSCP(raw)
	}
	remote, err := url.Parse(raw)
	if err != nil {
		return nil
	}
	// A password with a bare / ? or # in it is read as a host and a path, which messages would show.
	passwordIsCut := strings.Contains(remote.Path+remote.RawQuery+remote.Fragment, "@")
	if remote.Hostname() == "" || passwordIsCut {
		return nil
	}
	remote.Host = strings.ToLower(remote.Host)
	switch remote.Scheme {
	case "https", "http", "ssh", "git+ssh", "ssh+git":
		return remote
	}
	return nil
}

// fromSCP rewrites user@host:path as an ssh URL. For a local path it returns "".
func fromSCP(raw string) string {
	hostEnd := strings.Index(raw, "]:") + 1 // an IPv6 address has colons of its own
	if hostEnd == 0 {
		hostEnd = strings.Index(raw, ":")
	}
	if hostEnd < 0 {
		return ""
	}
	host, path := raw[:hostEnd], raw[hostEnd+1:]
	isLocal := strings.Contains(host, "/")
	namesRemoteHelper := strings.HasPrefix(path, ":")
	if isLocal || namesRemoteHelper {
		return ""
	}
	return "ssh://" + host + "/" + strings.TrimPrefix(path, "/")
}

func isWeb(u *url.URL) bool { return u.Scheme == "https" || u.Scheme == "http" }

func hasPassword(u *url.URL) bool {
	_, has := u.User.Password()
	return has
}

// webOrigin returns the scheme, host and port at which a remote's server is on the web.
func webOrigin(remote *url.URL) *url.URL {
	origin := &url.URL{Scheme: remote.Scheme, Host: remote.Host}
	if !isWeb(remote) {
		origin.Scheme = "https"
		origin.Host = strings.TrimSuffix(remote.Host, ":"+remote.Port())
	}
	if origin.Scheme == "https" {
		origin.Host = strings.TrimSuffix(origin.Host, ":443")
	}
	public, isPublic := publicForgeAt(origin.Host)
	if isPublic {
		return &url.URL{Scheme: "https", Host: public.webHost}
	}
	return origin
}

// publicForge is a service that is known by its name.
type publicForge struct {
	kind    Kind
	webHost string
}

// publicForgeAt goes by exact names only. A token follows from its answer, so gitlab.example.com is not guessed at.
func publicForgeAt(host string) (publicForge, bool) {
	switch host {
	case "github.com", "ssh.github.com":
		return publicForge{kind: GitHub, webHost: "github.com"}, true
	case "gitlab.com", "altssh.gitlab.com":
		return publicForge{kind: GitLab, webHost: "gitlab.com"}, true
	case "codeberg.org", "gitea.com":
		return publicForge{kind: Gitea, webHost: host}, true
	}
	if strings.HasSuffix(host, ".ghe.com") {
		return publicForge{kind: GitHub, webHost: host}, true
	}
	return publicForge{}, false
}
