package web_test

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A browser is one tab of real Chromium.
type browser struct {
	t   *testing.T
	ctx context.Context
}

type css = chromedp.CSS

func launch(t *testing.T) browser {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("chromium is not on PATH")
	} else if err != nil {
		t.Fatal(err)
	}
	ctx, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("accept-lang", "en"),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(2*time.Minute))...)
	t.Cleanup(stop)
	ctx, _ = chromedp.NewContext(ctx)
	ctx, cancel := context.WithTimeout(ctx, 4*time.Minute)
	t.Cleanup(cancel)
	b := browser{t, ctx}
	b.do(chromedp.EmulateViewport(1280, 900))
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// follow clicks something that loads a page.
func (b browser) follow(what css) {
	b.t.Helper()
	if _, err := chromedp.RunResponse(b.ctx, chromedp.Click(what)); err != nil {
		b.t.Fatal(what, err)
	}
}

func (b browser) value(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

// shows waits for an element, and checks its text.
func (b browser) shows(what css, text string) {
	b.t.Helper()
	b.do(chromedp.WaitVisible(what))
	if got := b.value("document.querySelector(`" + string(what) + "`).innerText"); !strings.Contains(got, text) {
		b.t.Fatalf("want %q in %s, got:\n%s", text, what, got)
	}
}

func (b browser) signIn(link string) {
	b.t.Helper()
	b.do(chromedp.Navigate(link))
	b.follow("#signin")
}

const latest = ".turn:last-child:not(.pending) "

func (b browser) ask(question string) {
	b.t.Helper()
	b.do(chromedp.SendKeys(css("#question"), question+kb.Enter), chromedp.WaitVisible(css(latest+".card")))
}

func TestInChromium(t *testing.T) {
	s, b := open(t), launch(t)

	// A vote becomes a better answer.
	b.signIn(s.link("ann"))
	b.ask(leave)
	b.shows(latest+".text", "23 days")
	b.follow(latest + ".sources a")
	b.shows(".cited", "Employees get 23 days")
	b.follow("nav a")
	b.do(chromedp.Click(css(latest+"[value=down]")), chromedp.Click(css("[value=outdated]")),
		chromedp.SendKeys(css("[name=correction]"), "Employees get 26 days of annual leave."), chromedp.Click(css(".reason button")))
	b.shows(".thanks", "Thank you")

	b.signIn(s.link("hal"))
	b.follow(`nav a[href="/queue"]`)
	b.follow(".rows a")
	b.shows("main", "Out of date")
	b.follow("#fix button")
	b.shows(".notice", "is resolved")

	b.signIn(s.link("ann"))
	b.ask(leave)
	b.shows(latest+".text", "26 days")
	b.follow(latest + ".sources a")
	b.shows("main", "annual leave")

	// Markup in a question, a document or a correction stays text.
	b.follow("nav a")
	b.ask("What is the widget snippet for every page? " + script)
	b.shows(latest+".question", script)
	b.shows(latest+".text", "<script>")
	const intrusions = `document.querySelectorAll("main script, main img, [onerror]").length + (document.title == "owned")`
	if n := b.value(intrusions); n != "0" {
		t.Error("markup got into the answer")
	}
	ann := s.as("ann")
	trace, source := "/traces/"+ann.complain("What is the widget snippet for every page? "+script), ann.get("/").last(sourceLink)
	ann.ask("Zebra xylophone quota " + script)

	// Every page fits a phone, in both languages.
	b.signIn(s.link("olga"))
	olga := s.as("olga")
	b.do(chromedp.EmulateViewport(360, 740))
	paths := []string{"/", source, trace, "/queue", olga.get("/queue").last(`href="(/queue/\d+)`), "/gaps",
		"/documents", olga.get("/documents").last(documentLink), "/scopes?q=chat:general", "/trends", "/nowhere"}
	unworded := regexp.MustCompile(`%!|\b(web|feedback|command|bot)\.[a-z_]+`)
	for _, lang := range []string{"en", "zh-CN"} {
		for _, path := range paths {
			b.do(chromedp.Navigate(s.url + path))
			got := b.value(`[document.documentElement.lang, document.documentElement.scrollWidth <= innerWidth, ` + intrusions + `]`)
			if text := b.value("document.body.innerText"); got != lang+",true,0" || unworded.MatchString(text) {
				t.Errorf("%s: language, fit and intrusions are %s:\n%s", path, got, text)
			}
		}
		b.follow(`[action="/language"] button`)
	}
}
