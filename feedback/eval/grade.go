package eval

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template"

	"deskmate/internal/models"
)

//go:embed grade.tmpl
var gradePrompt string

// ErrUngraded reports a chat model's reply that does not hold the grades asked for.
var ErrUngraded = errors.New("the chat model did not reply with a grade from 1 to 5 for each point")

// A Rubric says what each grade means, by its name.
type Rubric map[string]string

// Apply has chat grade material, which it sees as JSON, and returns each grade on a scale from 0 to 1.
func (r Rubric) Apply(ctx context.Context, chat models.Chat, material any) (Figures, error) {
	var prompt strings.Builder
	data, err := json.Marshal(material)
	if err := errors.Join(err, template.Must(template.New("").Parse(gradePrompt)).Execute(&prompt, r)); err != nil {
		return nil, err
	}
	reply, err := chat.Complete(ctx, models.Request{Messages: []models.Message{{Role: models.System, Text: prompt.String()}, {Role: models.User, Text: string(data)}}}, nil)
	if err != nil {
		return nil, err
	}
	var said map[string]any
	if start := strings.Index(reply.Text, "{"); start < 0 || json.NewDecoder(strings.NewReader(reply.Text[start:])).Decode(&said) != nil {
		return nil, ErrUngraded
	}
	grades := Figures{}
	for name := range r {
		grade, ok := fromFive(fmt.Sprint(said[name]))
		if grades[name] = grade; !ok {
			return nil, ErrUngraded
		}
	}
	return grades, nil
}

var againstReference = Rubric{
	"accuracy": "what the answer states agrees with the reference",
	"complete": "the answer gives all of the reference that the question asks for",
}

// Grade adds Grades to the marks of each answer that has a reference. An answer that
// the model will not grade is left out, but that may not happen to most of them.
func Grade(ctx context.Context, chat models.Chat, judged []Judged) error {
	tried, ungraded := 0, 0
	for _, j := range judged {
		if !j.Result.Answered || len(j.Answers)+len(j.Evidence) == 0 {
			continue
		}
		tried++
		grades, err := againstReference.Apply(ctx, chat, map[string]any{
			"conversation": j.History, "question": j.Question.Question, "answer": j.Result.Answer, "reference": slices.Concat(j.Answers, j.Evidence),
		})
		if errors.Is(err, ErrUngraded) {
			ungraded++
		} else if err != nil {
			return fmt.Errorf("grade the answer to %s: %w", j.ID, err)
		}
		maps.Copy(j.Marks, grades)
	}
	if 2*ungraded > tried {
		return fmt.Errorf("%d of %d answers: %w", ungraded, tried, ErrUngraded)
	}
	return nil
}
