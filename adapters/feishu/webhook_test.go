package feishu

import (
	"encoding/base64"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"deskmate/adapters/adaptertest/chat"
	"deskmate/adapters/feishu/feishutest"
	"deskmate/internal/lark"
)

func TestPublishedCiphertext(t *testing.T) {
	data, _ := base64.StdEncoding.DecodeString("P37w+VZImNgPEO1RBhJ6RtKl7n6zymIbEG1pReEzghk=")
	if got, err := decrypt("test key", data); err != nil || string(got) != "hello world" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestWebhookAnswersOnlyFeishu(t *testing.T) {
	a := New(Config{Transport: Webhook, EncryptKey: feishutest.EncryptKey, VerificationToken: feishutest.VerificationToken},
		Options{Logger: slog.New(slog.DiscardHandler)})
	handler := a.Routes(nil)["/feishu/events"]
	challenge := func(token string) *http.Request {
		r := feishutest.Request("/", `{"type":"url_verification","challenge":"c1","token":"`+token+`"}`, chat.Genuine)
		clear(r.Header)
		return r
	}
	raw := func(body string) *http.Request {
		return httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
	}
	const event = `{"header":{"event_type":"im.message.message_read_v1"}}`
	unsigned := feishutest.Request("/", event, chat.Genuine)
	unsigned.Header.Del("X-Lark-Signature")
	for name, test := range map[string]struct {
		request *http.Request
		want    string
	}{
		"address check":        {challenge(feishutest.VerificationToken), `{"challenge":"c1"}`},
		"an event not needed":  {feishutest.Request("/", event, chat.Genuine), "{}"},
		"check, another token": {challenge("guess"), "unauthorized"},
		"unsigned":             {unsigned, "unauthorized"},
		"not encrypted":        {raw(`{"type":"url_verification","challenge":"c1","token":"` + feishutest.VerificationToken + `"}`), "unauthorized"},
		"short ciphertext":     {raw(`{"encrypt":"AAAA"}`), "unauthorized"},
		"too large":            {feishutest.Request("/", event+strings.Repeat(" ", 1<<20), chat.Genuine), "unauthorized"},
	} {
		w := httptest.NewRecorder()
		if handler.ServeHTTP(w, test.request); strings.TrimSpace(w.Body.String()) != test.want {
			t.Errorf("%s: got %d %q, want %q", name, w.Code, w.Body, test.want)
		}
	}
}

func TestEventTimesComeInTwoUnits(t *testing.T) {
	for _, stamp := range []string{"1603977298000", "1603977298000000"} {
		if got := parseTime(stamp); !got.Equal(time.Unix(1603977298, 0)) {
			t.Errorf("%s is %v", stamp, got)
		}
	}
}

func TestValidateNamesTheSetting(t *testing.T) {
	app := lark.Config{AppID: "cli_1", AppSecret: "s"}
	for want, c := range map[string]Config{
		"app_secret":         {Config: lark.Config{AppID: "cli_1"}},
		"base_url":           {Config: lark.Config{AppID: "cli_1", AppSecret: "s", BaseURL: "open.larksuite.com"}},
		"encrypt_key":        {Config: app, Transport: Webhook, VerificationToken: "t"},
		"verification_token": {Config: app, Transport: Webhook, EncryptKey: "k"},
		"long_connection":    {Config: app, Transport: "socket"},
	} {
		if err := c.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
}
