package verify

import (
	"fmt"
	"go/ast"
	"go/parser"
	gotoken "go/token"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"deskmate/internal/text"
)

// A derivation is a figure that the answer computed, and the sources of its inputs.
type derivation struct {
	result  text.Figure
	sources []int
}

var (
	// Between two operands: one operator, brackets, and a few words that label them.
	operation = regexp.MustCompile(`^(?:/[\pL]+)?[\pL ]{0,20}?(\)*) ?([-+*/×÷−]|\bx\b|^x|plus|minus|times|divided by|乘以?|除以|加上?|减去?) ?(\(*)[\pL ]{0,12}$`)
	equals    = regexp.MustCompile(`^[\pL/ ]{0,20}?\)* ?(?:[=≈]|equals|等于)[\pL ]{0,12}$`)
	operators = strings.NewReplacer("×", "*", "x", "*", "times", "*", "乘以", "*", "乘", "*", "÷", "/", "divided by", "/", "除以", "/",
		"plus", "+", "加上", "+", "加", "+", "−", "-", "minus", "-", "减去", "-", "减", "-")
	calendar = []float64{1, 7, 12, 24, 52, 60, 100, 365, 366}
)

// checkArithmetic checks each sum in a folded sentence, and returns the results and the inputs.
// A sum's result follows an equals sign, or stands just before or after it: "10 days (15 × 8 ÷ 12)".
func (c *Checker) checkArithmetic(s string, e *evidence) (derived []derivation, inputs []text.Figure, err error) {
	figures := text.Figures(s)
	gap := func(i int) string { return s[figures[i].End:figures[i+1].Start] }
	for first, last := 0, 0; first < len(figures); first = last + 1 {
		expression := operand(figures[first])
		for last = first; last+1 < len(figures); last++ {
			m := operation.FindStringSubmatch(gap(last))
			if m == nil {
				break
			}
			expression += m[1] + operators.Replace(m[2]) + m[3] + operand(figures[last+1])
		}
		if last == first {
			continue
		}
		value, shown := evaluate(expression), s[figures[first].Start:figures[last].End]
		result := -1
		switch stated := last+1 < len(figures) && equals.MatchString(gap(last)); {
		case stated && !roundsTo(value, figures[last+1]):
			return nil, nil, fmt.Errorf("the arithmetic is wrong: %s is %.4g", shown, value)
		case stated:
			result = last + 1
		case last == first+1 && strings.TrimSpace(gap(first)) == "-": // a range
		case first > 0 && roundsTo(value, figures[first-1]):
			result = first - 1
		case last+1 < len(figures) && roundsTo(value, figures[last+1]):
			result = last + 1
		}
		if result < 0 {
			continue
		}
		operands := figures[first : last+1]
		used, err := c.checkInputs(s, operands, strings.ContainsAny(expression, "*/"), derived, e)
		if err != nil {
			return nil, nil, err
		}
		derived, inputs = append(derived, derivation{figures[result], e.indexes}), append(inputs, used...)
	}
	return derived, inputs, nil
}

// checkInputs requires each operand to come from a source, the question, an earlier
// sum or the calendar, and at least one from a source. It returns the figures that
// the sentence may therefore state.
func (c *Checker) checkInputs(s string, operands []text.Figure, scaled bool, derived []derivation, e *evidence) ([]text.Figure, error) {
	known := slices.Clone(c.asked)
	for _, part := range e.clauses {
		known = append(known, part.figures...)
	}
	// monthsFrom finds a date whose month, or the months left in whose year, the operand is.
	monthsFrom := func(f text.Figure) int {
		return slices.IndexFunc(known, func(date text.Figure) bool {
			month := dateParts(date)[1]
			return date.Kind == text.Date && month > 0 && (f.Kind == text.Number || f.Unit == "month") && slices.Contains([]float64{month, 12 - month, 13 - month}, f.Value)
		})
	}
	dated := slices.ContainsFunc(operands, func(f text.Figure) bool { return monthsFrom(f) >= 0 })
	used, grounded := slices.Clone(operands), false
	for _, f := range operands {
		_, earlier := c.derivedEarlier(f, e)
		switch date := monthsFrom(f); {
		case earlier, slices.ContainsFunc(e.clauses, func(part *clause) bool { return part.states(f) }),
			slices.ContainsFunc(derived, func(d derivation) bool { return sameFigure(f, d.result) }):
			grounded = true
		case date >= 0:
			used = append(used, known[date], text.Figure{Kind: text.Duration, Unit: "month", Value: f.Value})
			grounded = grounded || !scaled // counting the months is a step of its own
		case (scaled || dated) && slices.Contains(calendar, f.Value):
		default:
			i := slices.IndexFunc(c.asked, func(g text.Figure) bool { return sameFigure(f, g) || f.Value == g.Value && f.Unit+g.Unit == "nightday" })
			if i < 0 {
				return nil, fmt.Errorf("the input %q is in neither the source nor the question", s[f.Start:f.End])
			}
			used = append(used, c.asked[i])
		}
	}
	if !grounded {
		return nil, fmt.Errorf("no input of %q is in the source", s[operands[0].Start:operands[len(operands)-1].End])
	}
	return used, nil
}

// derivedEarlier finds f among the results of released sentences that rest on this evidence.
func (c *Checker) derivedEarlier(f text.Figure, e *evidence) (derivation, bool) {
	for _, d := range c.derived {
		same := sameFigure(f, d.result) || d.result.Kind == text.Number && d.result.Value == f.Value
		if same && slices.ContainsFunc(d.sources, func(i int) bool { return slices.Contains(e.indexes, i) }) {
			return d, true
		}
	}
	return derivation{}, false
}

func operand(f text.Figure) string {
	if f.Kind == text.Percent {
		f.Value /= 100
	}
	return strconv.FormatFloat(f.Value, 'f', -1, 64)
}

// evaluate returns NaN for what is no sum. Brackets that open before the first operand or close after the last are supplied.
func evaluate(expression string) float64 {
	depth, least := 0, 0
	for _, r := range expression {
		depth += map[rune]int{'(': 1, ')': -1}[r]
		least = min(least, depth)
	}
	tree, err := parser.ParseExpr(strings.Repeat("(", -least) + expression + strings.Repeat(")", depth-least))
	if err != nil {
		return math.NaN()
	}
	return valueOf(tree)
}

func valueOf(node ast.Expr) float64 {
	switch node := ast.Unparen(node).(type) {
	case *ast.BasicLit:
		value, _ := strconv.ParseFloat(node.Value, 64)
		return value
	case *ast.BinaryExpr:
		x, y := valueOf(node.X), valueOf(node.Y)
		return map[gotoken.Token]float64{gotoken.ADD: x + y, gotoken.SUB: x - y, gotoken.MUL: x * y, gotoken.QUO: x / y}[node.Op]
	}
	return math.NaN()
}

// roundsTo reports whether result is value, rounded either way to the digits that result shows.
func roundsTo(value float64, result text.Figure) bool {
	if result.Kind == text.Percent {
		value *= 100
	}
	_, decimals, _ := strings.Cut(strconv.FormatFloat(result.Value, 'f', -1, 64), ".")
	return math.Abs(value-result.Value) < 0.999*math.Pow10(-len(decimals))
}
