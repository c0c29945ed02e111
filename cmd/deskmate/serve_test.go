package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"deskmate/adapters/slack"
	"deskmate/adapters/slack/slacktest"
)

// A transcript collects a running command's output.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

// smallOffice writes two documents, a people file and a configuration with no models, and returns the last's path.
func smallOffice(t *testing.T, more string) string {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"leave.md":    "# Annual leave\n\nEmployees get 23 days of annual leave.\n",
		"bonus.md":    "---\nreaders: [dept:finance]\n---\n# Bonus\n\nThe bonus pool is 4.2 million euros.\n",
		"people.yaml": "- {id: fay, departments: finance}\n",
		"deskmate.yaml": "models: {embedder: {off: true}, reranker: {off: true}}\npeople: {file: people.yaml}\n" +
			"collections: [{name: all, folder: ., owner: hr, readers: [everyone]}]\n" + more,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, "deskmate.yaml")
}

// wantRun runs a command, and checks its exit code and that its output holds each text in order.
func wantRun(t *testing.T, input string, args []string, code int, texts ...string) string {
	t.Helper()
	var out transcript
	if got := run(t.Context(), args, strings.NewReader(input), &out, &out); got != code {
		t.Errorf("%v exited with %d, want %d:\n%s", args, got, code, &out)
	}
	rest := out.String()
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			t.Fatalf("%v: want %q in:\n%s", args, text, &out)
		}
	}
	return out.String()
}

func TestServeAnswersInSlackAndStopsCleanly(t *testing.T) {
	workspace := slacktest.Start()
	defer workspace.Close()
	workspace.PutUser(slacktest.User{ID: "UANN"})
	file := smallOffice(t, fmt.Sprintf("listen: 127.0.0.1:0\nslack: {bot_token: %s, signing_secret: %s, base_url: %q}", slacktest.BotToken, slacktest.SigningSecret, workspace.URL))
	wantRun(t, "", []string{"sync", "--config", file}, 0)

	var log transcript
	ctx, stop := context.WithCancel(t.Context())
	exited := make(chan int)
	go func() { exited <- run(ctx, []string{"serve", "--config", file}, nil, &log, &log) }()
	defer func() {
		if stop(); <-exited != 0 || strings.Contains(log.String(), slacktest.BotToken) {
			t.Errorf("a bad exit, or a secret in the log:\n%s", &log)
		}
	}()
	await := func(what string, done func() bool) {
		for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("gave up waiting for %s:\n%s", what, &log)
			}
		}
	}
	var base string
	await("the listener", func() bool { base = regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(log.String()); return base != "" })
	get := func(path string) string {
		response, err := http.Get("http://" + base + path)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return string(body)
	}
	await("readiness", func() bool { return get("/readyz") == "ok\n" && get("/healthz") == "ok\n" })

	workspace.SetWebhook("http://" + base + slack.Path)
	if err := workspace.Deliver(workspace.Say(slacktest.Post{User: "UANN", Text: "How many days of annual leave do employees get?"})); err != nil {
		t.Fatal(err)
	}
	await("the answer", func() bool {
		return strings.Contains(get("/metrics"), `deskmate_events_total{outcome="answered",platform="slack"} 1`)
	})
	if got := workspace.Messages(); len(got) != 1 || !strings.Contains(got[0].Text, "23 days") {
		t.Errorf("got %+v", got)
	}
}

func TestServeRefusesAnUnsafeSetUp(t *testing.T) {
	for more, want := range map[string]string{
		"slack: {bot_token: xoxb-1}":                             "signing_secret",
		"bot: {ceilings: {slak: internal}}":                      `unknown platform "slak"`,
		"bot: {ceilings: {slack: }}":                             "state a clearance",
		"bot: {pilot: [finance]}":                                "bot.pilot",
		"bot: {pilot: []}":                                       "bot.pilot",
		"listen: 8080":                                           "listen",
		"feishu: {app_id: a, app_secret: b, transport: webhook}": "encrypt_key",
	} {
		wantRun(t, "", []string{"serve", "--config", smallOffice(t, more)}, 1, want)
	}
}

func TestChat(t *testing.T) {
	file := smallOffice(t, "")
	const input = "What is the bonus pool?\r\n\n/2\n/2\nwhoami\nexit\nhelp\n"
	out := wantRun(t, input, []string{"chat", "--config", file, "--as", "fay"}, 0, "4.2 million", "[1] Bonus", "/2 Not helpful", "/2 Out of date", "Thank you", "finance")
	if strings.Contains(out, "You can also send") {
		t.Errorf("it read on after exit:\n%s", out)
	}
	if out := wantRun(t, input, []string{"chat", "--config", file}, 0, "Thank you"); strings.Contains(out, "4.2") {
		t.Errorf("an employee of no department got:\n%s", out)
	}
}

func TestDoctorNamesEachFaultWithItsFix(t *testing.T) {
	workspace := slacktest.Start()
	defer workspace.Close()
	workspace.SetScopes(slack.Scopes)
	workspace.PutUser(slacktest.User{ID: "UANN", Name: "Ann"})
	doctor := func(token string) []string {
		return []string{"doctor", "--config", smallOffice(t, fmt.Sprintf("slack: {bot_token: %s, app_token: %s, base_url: %q}", token, slacktest.AppToken, workspace.URL))}
	}
	wantRun(t, "", doctor(slacktest.BotToken), 0, "ok    collection all", "ok    slack scopes", "role ops", "slack:UANN Ann", "no account (1): fay")
	wantRun(t, "", doctor("xoxb-wrong"), 1, "FAIL  slack bot token", "Fix: copy")

	file := smallOffice(t, "")
	settings, _ := os.ReadFile(file)
	broken := strings.NewReplacer("folder: .", "folder: gone", "models: {", fmt.Sprintf("models: {chat: {url: %q, model: m}, ", workspace.URL+"none")).Replace(string(settings))
	if err := os.WriteFile(file, []byte(broken), 0o600); err != nil {
		t.Fatal(err)
	}
	wantRun(t, "", []string{"doctor", "--config", file}, 1, "FAIL  collection all", "FAIL  chat model", "models.chat", "2 of the checks failed")
}

func TestInitWritesAConfigurationThatLoads(t *testing.T) {
	for _, name := range strings.Fields("SLACK_BOT_TOKEN=xoxb-1 SLACK_APP_TOKEN=xapp-1 FEISHU_APP_ID=cli_1 FEISHU_APP_SECRET=s WECOM_CORP_ID=w WECOM_AGENT_ID=1000002 WECOM_SECRET=s WECOM_BOT_ID=b WECOM_BOT_SECRET=s") {
		name, value, _ := strings.Cut(name, "=")
		t.Setenv(name, value)
	}
	file := filepath.Join(t.TempDir(), "new", "deskmate.yaml")
	load := func() *settings {
		s, err := (&flags{config: file}).settings()
		if err == nil {
			_, err = s.collections()
		}
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	wantRun(t, "", []string{"init", "--config", file, "--slack"}, 0, "Wrote")
	if s := load(); s.Slack == nil || s.Feishu != nil || s.Collections[0].Folder != filepath.Join(filepath.Dir(file), "documents") {
		t.Errorf("got %+v", s)
	}
	wantRun(t, "", []string{"init", "--config", file}, 1, "exists already")

	written, _ := os.ReadFile(file)
	if err := os.WriteFile(file, regexp.MustCompile(`(?m)^# `).ReplaceAll(written, nil), 0o600); err != nil {
		t.Fatal(err)
	}
	if s := load(); s.Feishu == nil || s.WeCom == nil || s.Models.Chat == nil || len(s.Collections) != 2 || len(s.Bot.Pilot) != 1 {
		t.Errorf("with every line switched on: %+v", s)
	}
}
