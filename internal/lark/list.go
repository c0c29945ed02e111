package lark

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
)

// List returns every item of a paged GET, or an error and none. field names the
// list in the response's data, usually "items". query should set page_size.
func List[T any](ctx context.Context, c *Client, path string, query url.Values, field string) ([]T, error) {
	next := url.Values{}
	maps.Copy(next, query)
	var all []T
	for seen := map[string]bool{"": true}; ; {
		var page map[string]json.RawMessage
		if err := c.Get(ctx, path, next, &page); err != nil {
			return nil, err
		}
		var items []T
		var more bool
		var token string
		for name, into := range map[string]any{field: &items, "has_more": &more, "page_token": &token} {
			if raw, ok := page[name]; ok {
				if err := json.Unmarshal(raw, into); err != nil {
					return nil, fmt.Errorf("feishu %s: read %s: %w", path, name, err)
				}
			}
		}
		all = append(all, items...)
		if !more { // a page may be empty and still not be the last
			return all, nil
		}
		if seen[token] {
			return nil, fmt.Errorf("feishu %s: the listing has more pages but no new page token", path)
		}
		seen[token] = true
		next.Set("page_token", token)
	}
}
