package hosts

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
)

const (
	// longestWait is how long one call waits for rate limits in all.
	longestWait = 65 * time.Second
	mostWaits   = 4
	// unstatedWait is what GitHub asks for when an answer names no time.
	unstatedWait = time.Minute
)

// patience counts one call's waits.
type patience struct {
	waits int
	total time.Duration
}

func (p *patience) allows(delay time.Duration) bool {
	return p.waits < mostWaits && delay <= longestWait-p.total
}

func (p *patience) add(delay time.Duration) {
	p.waits++
	p.total += delay
}

// rateLimit reports whether an answer is a rate limit, and how long that lasts.
func rateLimit(response *http.Response, body []byte, now time.Time) (time.Duration, bool) {
	header := response.Header
	// GitHub also says it with a 403.
	hasNoCallsLeft := header.Get("X-RateLimit-Remaining") == "0"
	saysSo := header.Get("Retry-After") != "" || strings.Contains(strings.ToLower(ownWords(body)), "rate limit")
	isLimiting403 := response.StatusCode == http.StatusForbidden && (hasNoCallsLeft || saysSo)
	if response.StatusCode != http.StatusTooManyRequests && !isLimiting403 {
		return 0, false
	}

	// The forge's times are by its own clock, and ours may be wrong.
	forgeNow, err := http.ParseTime(header.Get("Date"))
	if err == nil {
		now = forgeNow
	}
	return max(limitEnd(header, now).Sub(now), time.Second), true
}

func limitEnd(header http.Header, now time.Time) time.Time {
	seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32)
	if err == nil {
		return now.Add(time.Duration(seconds) * time.Second)
	}
	date, err := http.ParseTime(header.Get("Retry-After"))
	if err == nil {
		return date
	}
	// GitHub's headers have the prefix, and GitLab's have none. Both send a reset time even while calls are left.
	for _, prefix := range []string{"X-", ""} {
		reset, err := strconv.ParseInt(header.Get(prefix+"RateLimit-Reset"), 10, 64)
		if err == nil && header.Get(prefix+"RateLimit-Remaining") == "0" {
			return time.Unix(reset, 0)
		}
	}
	return now.Add(unstatedWait)
}

func rateLimited(site string, delay time.Duration) error {
	end := time.Now().Add(delay).Format("15:04:05 MST")
	return fault.New(fault.ForgeRateLimited, "%s takes no more calls for %s, until %s; run the command again then", site, delay.Round(time.Second), end).
		Try(fmt.Sprintf("sleep %.0f", delay.Seconds()))
}
