package bot_test

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"deskmate/bot"
	"deskmate/bot/bottest"
	"deskmate/internal/models"
	"deskmate/internal/models/modelstest"
	"deskmate/knowledge/access"
)

func TestASecretIsStoredHashedAndServesOnePurpose(t *testing.T) {
	c, ctx := open(t), t.Context()
	link, _ := c.Bot.SignInLink(ctx, "", "fay")
	unused, _ := c.Bot.SignInLink(ctx, "", "fay")
	_, token, _ := c.Bot.IssueToken(ctx, bot.Token{Person: "fay"}, 0)
	_, expired, _ := c.Bot.IssueToken(ctx, bot.Token{Person: "fay"}, -time.Second)

	sessions := make(chan string, 8)
	var racers sync.WaitGroup
	for range cap(sessions) {
		racers.Go(func() {
			if session, err := c.Bot.SignIn(ctx, path.Base(link)); err == nil {
				sessions <- session
			}
		})
	}
	if racers.Wait(); len(sessions) != 1 {
		t.Fatalf("one link made %d sessions", len(sessions))
	}
	var stored []string
	if err := c.DB.Select(ctx, &stored, `SELECT hash || id || name || rights FROM credentials`); err != nil {
		t.Fatal(err)
	}
	for secret, servesOn := range map[string]string{<-sessions: bot.Console, token: bot.API, path.Base(unused): "", expired: ""} {
		for _, platform := range []string{bot.Console, bot.API} {
			if _, err := c.Bot.Authenticate(ctx, platform, secret); (err == nil) != (platform == servesOn) {
				t.Errorf("a secret for %q on %s: %v", servesOn, platform, err)
			}
		}
		if strings.Contains(fmt.Sprint(stored), secret) {
			t.Error("a secret is stored in the clear")
		}
	}
}

func TestThePilotAndTheCeilingsHoldForTokens(t *testing.T) {
	c := open(t, func(o *bottest.Options) {
		o.Bot.Pilot, o.Bot.Ceilings = []string{"dept:finance"}, map[string]access.Clearance{bot.MCP: access.Internal}
	})
	for _, who := range []string{"ann", "lee", "nobody"} {
		if _, _, err := c.Bot.IssueToken(t.Context(), bot.Token{Person: who}, 0); err == nil {
			t.Errorf("%s got a token", who)
		}
	}
	_, token, _ := c.Bot.IssueToken(t.Context(), bot.Token{Person: "fay"}, 0)
	for platform, want := range map[string]bool{bot.API: true, bot.MCP: false} {
		call, _ := c.Bot.Authenticate(t.Context(), platform, token)
		if r, err := c.Bot.Ask(t.Context(), call, bonus, "", nil); err != nil || strings.Contains(fmt.Sprint(r), bonusAnswer) != want {
			t.Errorf("on %s: %v, %v", platform, r, err)
		}
	}
}

func TestATokenRevokedWhileItsAnswerIsWrittenGetsNone(t *testing.T) {
	model := modelstest.NewChatServer(t)
	c := open(t, func(o *bottest.Options) { o.Agent.Chat = model.Chat() })
	id, token, _ := c.Bot.IssueToken(t.Context(), bot.Token{Person: "fay"}, 0)
	var revoked atomic.Bool
	model.Answer(func(models.Request) modelstest.Turn {
		revoked.CompareAndSwap(false, c.Bot.RevokeToken(t.Context(), id) == nil)
		return modelstest.Turn{Text: "The bonus pool is 4.2 million euros [1]."}
	})
	call, _ := c.Bot.Authenticate(t.Context(), bot.API, token)
	var drafts string
	r, err := c.Bot.Ask(t.Context(), call, bonus, "", func(text string) { drafts += text })
	if !revoked.Load() || !errors.Is(err, bot.ErrUnauthorized) || drafts != "" {
		t.Errorf("got %v, %v, after the drafts %q", r, err, drafts)
	}
}
