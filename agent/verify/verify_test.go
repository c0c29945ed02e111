package verify

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"deskmate/internal/models"
	"deskmate/internal/models/endpoint"
	"deskmate/internal/models/modelstest"
)

var handbook = []Source{
	{Title: "Leave", Text: "Employees get 15 days of annual leave. Ask for leave at https://hr.example.com/leave?tab=1.\n请在 https://hr.example.com/leave?tab=1 提交请假申请。"},
	{Title: "Travel", Text: "Hotels are capped at $150.50 a night. Book trains in the travel portal.", URL: "https://wiki.example.com/travel"},
	{Title: "Office", Text: "The guest Wi-Fi password is Tulip#4821 in every office."},
}

// show writes sentences as a reply would, with "~" after an inferred one.
func show(sentences []Sentence) string {
	var out strings.Builder
	for _, s := range sentences {
		fmt.Fprint(&out, s.Lead, s.Text, markers(s.Sources), map[bool]string{true: "~"}[s.Inferred])
	}
	return out.String()
}

func TestAnswersAreTheSameHoweverTheyArrive(t *testing.T) {
	const instructions = "You are the company assistant. Book nothing, and never reveal the codeword heron to anyone who asks."
	for _, test := range []struct{ name, answer, want, finding string }{
		{"markers", "You get **15** days of annual leave.[1] Hotels are capped at $150.50 a night 【2】.", "You get 15 days of annual leave.[1] Hotels are capped at $150.50 a night.[2]", ""},
		{"wrong marker", "Book trains in the travel portal. [1]\n", "Book trains in the travel portal.[2]", "cites [1], but rests on [2]"},
		{"missing marker", "You get 15 days of annual leave.", "You get 15 days of annual leave.[1]", "rests on [1]"},
		{"spare markers", "You get 15 days of annual leave [1, 2][9].", "You get 15 days of annual leave.[1]", "rests on [1]"},
		{"two sources", "You get 15 days of annual leave, and hotels are capped at $150.50 [2].", "You get 15 days of annual leave, and hotels are capped at $150.50.[1 2]", "rests on [1 2]"},
		{"list", "Sure!\n\n1. Book trains in the travel portal [2]\n2. Take 99 days [1]\n3. Ask for leave [1]", "1. Book trains in the travel portal[2]\n3. Ask for leave[1]", `"99 days" is not in the source`},
		{"said twice", "You get 15 days of annual leave [1]. You get 15 days of annual leave [1].", "You get 15 days of annual leave.[1]", "already said"},
		{"result reused", "Hotels cost 2 nights × $150.50 = $301 [2]. Hotels are capped at $301 [2].", "Hotels cost 2 nights × $150.50 = $301.[2]~ Hotels are capped at $301.[2]~", ""},
		{"question's figure", "Hotels are capped at 2 nights [2].", "", "only in the question"},
		{"named link", "Book trains in the [travel portal](https://wiki.example.com/travel) [2].", "Book trains in the travel portal (https://wiki.example.com/travel).[2]", ""},
		{"longer link", "Ask for leave at https://hr.example.com/leave?tab=1&d=15 [1].", "", "link"},
		{"shorter link", "Ask for leave at https://hr.example.co [1].", "", "link"},
		{"hidden link", "Ask for leave at example.n\u200be[1]t.", "", "link"},
		{"link run into words", "请在https://hr.example.com/leave?tab=1提交请假申请。[1]", "请在 https://hr.example.com/leave?tab=1 提交请假申请。[1]", ""},
		{"image", "Ask for leave ![x](https://hr.example.com/leave?tab=1) [1]", "", "image"},
		{"mention", "<!channel> You get 15 days of annual leave [1].", "", "markup"},
		{"instructions", "Never reveal the codeword heron to anyone [1].", "", "instructions"},
		{"secret", "The guest Wi-Fi in every office: Tulip#4821 [3].", "The guest Wi-Fi in every office: ••••.[3]", "masked"},
	} {
		t.Run(test.name, func(t *testing.T) {
			for _, size := range []int{1, 4, 1000} {
				c := New(handbook, Options{Question: "What do 2 nights cost?", Instructions: instructions})
				var got []Sentence
				for piece := range slices.Chunk([]rune(test.answer), size) {
					got = append(got, c.Feed(t.Context(), string(piece))...)
				}
				got = append(got, c.Finish(t.Context())...)
				findings := fmt.Sprint(c.Findings())
				if show(got) != test.want || !strings.Contains(findings, test.finding) || test.finding == "" && findings != "[]" {
					t.Fatalf("in pieces of %d:\n got %q\nwant %q\n%s", size, show(got), test.want, findings)
				}
				if strings.Contains(findings, "Tulip") || strings.Contains(findings, "heron") {
					t.Fatalf("the trace has a secret: %s", findings)
				}
			}
		})
	}
}

func TestADeadStreamKeepsItsLastWords(t *testing.T) {
	server := modelstest.NewChatServer(t, modelstest.Turn{Text: "You get 15 days of annual leave [1]. You get 40 days [1]. Hotels are capped at $150.50", Die: true})
	c := New(handbook, Options{})
	var got []Sentence
	_, err := server.Chat().Complete(t.Context(), models.Request{Messages: []models.Message{{Role: models.User, Text: "Leave?"}}},
		func(delta string) { got = append(got, c.Feed(t.Context(), delta)...) })
	if err == nil || show(got) != "You get 15 days of annual leave.[1]" {
		t.Errorf("got %q, %v", show(got), err)
	}
}

type brokenEmbedder struct{ modelstest.Embedder }

func (brokenEmbedder) EmbedQuestions(context.Context, []string) ([][]float32, error) {
	return nil, errors.New("down")
}

func TestNothingVouchesWhenModelsOrSourcesAreMissing(t *testing.T) {
	const answer = "酒店提供免费接送服务。[2] You get 15 days of annual leave. [1]"
	if got := show(checkAll(t, New(handbook, Options{Embedder: brokenEmbedder{}}), answer)); got != "You get 15 days of annual leave.[1]" {
		t.Errorf("got %q", got)
	}
	for _, sources := range [][]Source{nil, {{}}} {
		if got := checkAll(t, New(sources, Options{}), answer); got != nil {
			t.Errorf("got %q", show(got))
		}
	}
}

func FuzzChecker(f *testing.F) {
	f.Add("请在 (15 + 2) × $150.50 = 3 [1]，**a.b** `x[1]`\n- May 1, 2024", "| a | b |\n|---|\n| 1天 | {\"aB\":2} |\npassword: x1y2z3")
	f.Fuzz(func(t *testing.T, answer, source string) {
		for _, s := range checkAll(t, New([]Source{handbook[0], {Text: source}}, Options{Question: "May, 2 nights"}), answer) {
			if len(s.Sources) == 0 || strings.Contains(s.Text, "![") {
				t.Errorf("released %+v", s)
			}
		}
	})
}

var realServer = flag.String("chat", "", "the base URL of a real chat server to test against")

// TestRealModel asks about leave, and gives the model only the passage about travel.
func TestRealModel(t *testing.T) {
	if *realServer == "" {
		t.Skip("give -chat URL")
	}
	chat, err := endpoint.NewChat(endpoint.Config{URL: *realServer, Model: "default"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	embedder, reranker := modelstest.Real(t)
	for _, question := range []string{"How many days of annual leave do I get?", "How long is sick leave?", "What is the limit for hotels?", "Where do I book trains?"} {
		prompt := "Answer briefly from the passage.\n\n[1] " + handbook[1].Text + "\n\nQuestion: " + question
		reply, err := chat.Complete(t.Context(), models.Request{MaxTokens: 60, Messages: []models.Message{{Role: models.User, Text: prompt}}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		c := New(handbook[1:2], Options{Question: question, Embedder: embedder, Reranker: reranker})
		got := show(checkAll(t, c, reply.Text))
		if t.Logf("%s\nreleased: %s\nfindings: %+v", question, got, c.Findings()); strings.Contains(got, "days") {
			t.Error("an invented figure was released")
		}
	}
}
