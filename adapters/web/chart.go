package web

import (
	"fmt"
	"math"
	"strings"

	"deskmate/feedback"
)

// A chart is laid out in percentages of its plot, so that it fills any width and its text keeps its size.
type chart struct {
	Title, Figure, Note string
	Bars                bool
	Series              []series
	Ticks               []string // from the top down
	First, Last         string   // dates
}

type series struct {
	Name   string
	Points []point
}

// A point has the corner and size of its bar and, if Joined, where its line comes from.
type point struct {
	X, Y, Left, Width, Height float64
	FromX, FromY              float64
	Joined                    bool
	Label                     string
}

// A measure reads one figure from a period, if the period has it.
type measure struct {
	name string
	of   func(feedback.Trend) (float64, bool)
}

// roundUp returns the least round number, at least n, whose half is a whole number too.
func roundUp(n float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(max(n, 1))))
	if unit < 10 {
		unit = 2
	}
	return max(1, math.Ceil(n/unit)) * unit
}

// plot draws measures on a scale up to top, or if that is zero, up to what they need. Bars overlay each other.
func plot(c chart, trends []feedback.Trend, top float64, format func(float64) string, measures ...measure) chart {
	if top == 0 {
		for _, t := range trends {
			for _, m := range measures {
				value, _ := m.of(t)
				top = max(top, value)
			}
		}
		top = roundUp(top)
	}
	const day = "01-02"
	c.Ticks, c.First, c.Last = []string{format(top), format(top / 2), format(0)}, trends[0].From.Format(day), trends[len(trends)-1].From.Format(day)
	step := 100 / float64(len(trends))
	for _, m := range measures {
		s := series{Name: m.name}
		for i, t := range trends {
			value, ok := m.of(t)
			if !ok {
				continue
			}
			x, height := (float64(i)+0.5)*step, 100*value/top
			p := point{X: x, Y: 100 - height, Left: x - 0.36*step, Width: 0.72 * step, Height: height,
				Label: strings.Join(strings.Fields(t.From.Format(day)+" · "+m.name+" "+format(value)), " ")}
			if n := len(s.Points); n > 0 {
				p.FromX, p.FromY, p.Joined = s.Points[n-1].X, s.Points[n-1].Y, true
			}
			s.Points = append(s.Points, p)
		}
		c.Series = append(c.Series, s)
	}
	return c
}

func count(n float64) string { return fmt.Sprintf("%.0f", n) }

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func duration(ms float64) string {
	switch {
	case ms >= 1000:
		return fmt.Sprintf("%.1f s", ms/1000)
	case ms < 10 && ms != math.Trunc(ms):
		return fmt.Sprintf("%.1f ms", ms)
	}
	return fmt.Sprintf("%.0f ms", ms)
}

func (c *console) trends(v *visit) (string, error) {
	span, days := v.span(7, 30, 91), 1
	if span.Days > 30 {
		days = 7
	}
	trends, err := c.Bot.Trends(v.Context(), v.Call, days, span.Days/days)
	if err != nil {
		return "", err
	}
	var all feedback.Period
	latest := "–"
	for _, t := range trends {
		all.Answered, all.Refused = all.Answered+t.Answered, all.Refused+t.Refused
		all.Helpful, all.Unhelpful = all.Helpful+t.Helpful, all.Unhelpful+t.Unhelpful
		if t.Timed > 0 {
			latest = duration(float64(t.P50))
		}
	}
	say := func(key string, args ...any) string { return v.Lang.Text("web.trends."+key, args...) }
	share := func(share float64, known bool) string {
		if !known {
			return "–"
		}
		return percent(share)
	}
	v.Title, v.Data = v.Lang.Text("web.nav.trends"), struct {
		Span   spans
		Charts []chart
	}{span, []chart{
		plot(chart{Title: say("questions"), Figure: fmt.Sprint(all.Answered + all.Refused), Note: say("questions.note"), Bars: true}, trends, 0, count,
			measure{say("asked"), func(t feedback.Trend) (float64, bool) {
				return float64(t.Answered + t.Refused), t.Answered+t.Refused > 0
			}},
			measure{say("answered"), func(t feedback.Trend) (float64, bool) { return float64(t.Answered), t.Answered > 0 }}),
		plot(chart{Title: say("coverage"), Figure: share(all.Coverage()), Note: say("coverage.note")}, trends, 1, percent, measure{"", feedback.Trend.Coverage}),
		plot(chart{Title: say("helpful"), Figure: share(all.HelpfulRate()), Note: say("helpful.note", all.Helpful+all.Unhelpful)}, trends, 1, percent, measure{"", feedback.Trend.HelpfulRate}),
		plot(chart{Title: say("latency"), Figure: latest, Note: say("latency.note")}, trends, 0, duration,
			measure{"p95", func(t feedback.Trend) (float64, bool) { return float64(t.P95), t.Timed > 0 }},
			measure{"p50", func(t feedback.Trend) (float64, bool) { return float64(t.P50), t.Timed > 0 }}),
	}}
	return "trends", nil
}
