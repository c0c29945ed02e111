package confluence

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"deskmate/knowledge/source/remote"
)

// set returns the reader set that admits any of those users and groups.
func (p *permissions) set(ctx context.Context, users []user, groups []group) ([]string, error) {
	var entries [][]string
	for _, u := range users {
		more, err := p.readers.Get(fmt.Sprint("user ", u), func() ([]string, error) { return p.lookUp(ctx, u) })
		if err != nil {
			return nil, err
		}
		entries = append(entries, more)
	}
	for _, g := range groups {
		more, err := p.readers.Get(fmt.Sprint("group ", g), func() ([]string, error) { return p.members(ctx, g) })
		if err != nil {
			return nil, fmt.Errorf("group %s%s: %w", g.Name, g.ID, err)
		}
		entries = append(entries, more)
	}
	return remote.Set(entries...), nil
}

func (p *permissions) entries(u user) []string {
	return p.User("confluence", u.Email, u.AccountID, u.UserKey, u.Username)
}

// lookUp asks for the name and email of a user who is known only by id. One who has been deleted has neither.
func (p *permissions) lookUp(ctx context.Context, u user) ([]string, error) {
	if u.Email != "" || u.Username != "" {
		return p.entries(u), nil
	}
	query := "key=" + url.QueryEscape(u.UserKey)
	if p.cloud {
		query = "accountId=" + url.QueryEscape(u.AccountID)
	}
	if err := p.api.JSON(ctx, p.base+"/rest/api/user?"+query, &u); err != nil && !remote.HasStatus(err, http.StatusNotFound) {
		return nil, err
	}
	return p.entries(u), nil
}

func (p *permissions) members(ctx context.Context, g group) (entries []string, err error) {
	if _, mapped := p.Group(g.ID); g.Name == "" && !mapped && len(p.Groups) > 0 {
		if err := p.api.JSON(ctx, p.base+"/rest/api/group/by-id?id="+url.QueryEscape(g.ID), &g); err != nil {
			return nil, err
		}
	}
	if entries, mapped := p.Group(g.ID, g.Name); mapped {
		return entries, nil
	}
	path := "/rest/api/group/" + url.PathEscape(g.Name) + "/member"
	if p.cloud {
		path = "/rest/api/group/" + url.PathEscape(g.ID) + "/membersByGroupId"
	}
	users, err := byOffset[user](ctx, p.site, path)
	for _, u := range users {
		entries = append(entries, p.entries(u)...)
	}
	return entries, err
}
