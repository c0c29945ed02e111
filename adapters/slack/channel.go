package slack

import (
	"context"
	"fmt"
	"io"

	"github.com/slack-go/slack"

	"deskmate/bot"
)

// Channel implements bot.Roster.
func (a *Adapter) Channel(ctx context.Context, id bot.ChannelID) (bot.Channel, error) {
	info, err := a.api.GetConversationInfoContext(ctx, &slack.GetConversationInfoInput{ChannelID: string(id)})
	if err != nil {
		return bot.Channel{}, failed("conversations.info", err)
	}
	channel := bot.Channel{Public: !info.IsPrivate && !info.IsMpIM && !info.IsIM, External: info.IsExtShared || info.IsPendingExtShared}
	for page := (slack.GetUsersInConversationParameters{ChannelID: string(id), Limit: 1000}); ; {
		members, next, err := a.api.GetUsersInConversationContext(ctx, &page)
		if err != nil {
			return bot.Channel{}, failed("conversations.members", err)
		}
		for _, member := range members {
			channel.Members = append(channel.Members, bot.UserID(member))
		}
		if page.Cursor = next; next == "" {
			return channel, nil
		}
	}
}

// History implements bot.Historian.
func (a *Adapter) History(ctx context.Context, to bot.Target, limit int) ([]bot.Post, error) {
	self, err := a.self(ctx)
	if err != nil {
		return nil, err
	}
	var posts []bot.Post
	page := slack.GetConversationRepliesParameters{ChannelID: string(to.Channel), Timestamp: string(to.Thread), Latest: string(to.Message), Limit: 200}
	for {
		messages, _, next, err := a.api.GetConversationRepliesContext(ctx, &page)
		if err != nil {
			return nil, failed("conversations.replies", err)
		}
		for _, m := range messages {
			if when(m.Timestamp).Before(when(string(to.Message))) {
				posts = append(posts, bot.Post{User: bot.UserID(m.User), Text: typed(m.Text, self.UserID), Bot: m.BotID != ""})
			}
		}
		if page.Cursor = next; next == "" {
			return posts[max(0, len(posts)-limit):], nil
		}
	}
}

// Download implements bot.Downloader. It asks for the file's address, which events
// from shared channels leave out.
func (a *Adapter) Download(ctx context.Context, _ bot.Target, f bot.File) (string, io.ReadCloser, error) {
	info, _, _, err := a.api.GetFileInfoContext(ctx, f.Ref, 0, 0)
	if err != nil {
		return "", nil, failed("files.info", err)
	}
	if info.IsExternal || info.URLPrivateDownload == "" {
		return "", nil, fmt.Errorf("%s is a link to a file that Slack does not hold", info.Name)
	}
	content, w := io.Pipe()
	go func() { w.CloseWithError(failed("download", a.api.GetFileContext(ctx, info.URLPrivateDownload, w))) }()
	return info.Name, content, nil
}
