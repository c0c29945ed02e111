// Package remote holds what the sources behind a network share: an HTTP client
// that keeps credentials to one site, and the turning of a service's users and
// groups into readers.
package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"deskmate/internal/config"
)

const (
	timeout      = 5 * time.Minute
	maxJSON      = 64 << 20
	maxRedirects = 10
	maxWaits     = 6
	longestWait  = 5 * time.Minute
)

// ErrOffSite reports a link or a redirect that leads away from the configured site.
var ErrOffSite = errors.New("it leads to another site")

// A StatusError is a request that the server refused.
type StatusError struct{ Status int }

func (e *StatusError) Error() string {
	s := fmt.Sprintf("HTTP %d %s", e.Status, http.StatusText(e.Status))
	if e.Status == http.StatusUnauthorized || e.Status == http.StatusForbidden {
		s += "; check the credentials and what they may read"
	}
	return s
}

// HasStatus reports whether err is a refusal with one of those statuses.
func HasStatus(err error, statuses ...int) bool {
	var refusal *StatusError
	return errors.As(err, &refusal) && slices.Contains(statuses, refusal.Status)
}

// Address parses the address that a setting gives.
func Address(field, value string) (*url.URL, error) {
	value = strings.TrimSpace(value)
	u, _ := url.Parse(value)
	if !config.IsAddress(value, "http") || u.User != nil {
		return nil, fmt.Errorf("%s must be an address that starts with https:// or http://, with no password in it", field)
	}
	return u, nil
}

// SameSite reports whether two addresses have one scheme, host and port.
func SameSite(a, b *url.URL) bool { return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host) }

// A Client reads from one site, and waits when it is told to. It is safe for concurrent use.
type Client struct {
	HTTP *http.Client // http.DefaultClient if nil
	Site *url.URL
	// Authorization, if set, returns that header's value. It is sent to Site only.
	Authorization func(context.Context) (string, error)
	// Downloads lets a redirect leave Site, as one to a signed download address does.
	Downloads bool
}

// A Response is a successful one, read in full.
type Response struct {
	URL    *url.URL // after redirects
	Header http.Header
	Body   []byte
}

// JSON decodes what is at address into out.
func (c Client) JSON(ctx context.Context, address string, out any) error {
	response, err := c.do(ctx, http.MethodGet, address, "application/json", maxJSON)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(response.Body, out); err != nil {
		return fmt.Errorf("%s did not answer as its API does: %w", response.URL.Path, err)
	}
	return nil
}

// Get returns what is at address. More than limit bytes give an *http.MaxBytesError.
func (c Client) Get(ctx context.Context, address string, limit int64) (*Response, error) {
	return c.do(ctx, http.MethodGet, address, "*/*", limit)
}

// Head returns the headers of what is at address.
func (c Client) Head(ctx context.Context, address string) (*Response, error) {
	return c.do(ctx, http.MethodHead, address, "*/*", 0)
}

// do follows redirects itself, since net/http would pass credentials on to a
// subdomain or another port. Its errors leave out the query, which can be a credential.
func (c Client) do(ctx context.Context, method, address, accept string, limit int64) (*Response, error) {
	first, err := c.Site.Parse(address)
	if err != nil {
		return nil, errors.New("the server gave an address that cannot be read")
	}
	for target, redirects, waits := first, 0, 0; err == nil; {
		if !SameSite(target, c.Site) && (redirects == 0 || !c.Downloads || target.Scheme != "https" && c.Site.Scheme == "https") {
			err = fmt.Errorf("%w, %s://%s", ErrOffSite, target.Scheme, target.Host)
			break
		}
		var response *Response
		switch response, err = c.send(ctx, method, target, accept, limit); {
		case err == nil:
			return response, nil
		case HasStatus(err, 301, 302, 303, 307, 308) && redirects < maxRedirects:
			if target, err = target.Parse(response.Header.Get("Location")); err != nil {
				err = errors.New("it redirects to an address that cannot be read")
			}
			redirects++
		case (HasStatus(err, 429) || HasStatus(err, 503) && response.Header.Get("Retry-After") != "") && waits < maxWaits:
			err = Sleep(ctx, retryAfter(response.Header.Get("Retry-After"), time.Second<<waits))
			waits++
		}
	}
	return nil, fmt.Errorf("%s%s: %w", first.Host, first.Path, err)
}

// send returns the response with any *StatusError.
func (c Client) send(ctx context.Context, method string, target *url.URL, accept string, limit int64) (*Response, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, target.String(), nil)
	if err != nil {
		return nil, errors.New("the address cannot be requested")
	}
	request.Header.Set("Accept", accept)
	request.Header.Set("User-Agent", "deskmate")
	if c.Authorization != nil && SameSite(target, c.Site) {
		value, err := c.Authorization(ctx)
		if err != nil {
			return nil, err
		}
		request.Header.Set("Authorization", value)
	}
	raw, err := NoRedirects(c.HTTP).Do(request)
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err)
	}
	defer raw.Body.Close()
	response := &Response{URL: target, Header: raw.Header}
	if raw.StatusCode != http.StatusOK {
		return response, &StatusError{raw.StatusCode}
	}
	response.Body, err = io.ReadAll(http.MaxBytesReader(nil, raw.Body, limit))
	return response, err
}

// NoRedirects returns a copy of client, which may be nil, that follows no redirect.
func NoRedirects(client *http.Client) *http.Client {
	copied := *cmp.Or(client, http.DefaultClient)
	copied.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &copied
}

func retryAfter(header string, otherwise time.Duration) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 16); err == nil {
		otherwise = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(header); err == nil {
		otherwise = time.Until(at)
	}
	return min(otherwise, longestWait)
}

// Sleep waits for d, or until ctx is done.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
