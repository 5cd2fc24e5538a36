package forge

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

// NewRequestURL returns the web page on which a person opens a request by hand.
func (p Place) NewRequestURL(branch, base string) string {
	if p.Kind == GitLab {
		query := url.Values{
			"merge_request[source_branch]": {branch},
			"merge_request[target_branch]": {base},
		}
		// The page is the fork's, and proposes the repository that it was forked from.
		return p.Site + "/" + p.HeadRepo + "/-/merge_requests/new?" + query.Encode()
	}
	if p.HeadRepo != p.Repo {
		owner, _, _ := strings.Cut(p.HeadRepo, "/")
		branch = owner + ":" + branch
	}
	comparison := url.URL{Path: "/" + p.Repo + "/compare/" + base + "..." + branch}
	if p.Kind == GitHub {
		comparison.RawQuery = "expand=1"
	}
	return p.Site + comparison.String()
}

// HeadRef returns the ref in Repo at which the forge keeps a request's latest commit, even once its branch is gone.
func (p Place) HeadRef(number int) string {
	if p.Kind == GitLab {
		return fmt.Sprintf("refs/merge-requests/%d/head", number)
	}
	return fmt.Sprintf("refs/pull/%d/head", number)
}

// Reference returns what the forge turns into a link to a request, in a description.
func (p Place) Reference(number int) string {
	if p.Kind == GitLab {
		return "!" + strconv.Itoa(number)
	}
	return "#" + strconv.Itoa(number)
}
