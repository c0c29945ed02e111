package access

import (
	"fmt"
	"slices"
	"strings"
)

// A Clearance is how sensitive a document is, or how sensitive a document a
// person may read. The zero value means "not stated".
type Clearance int

// The clearances, in order.
const (
	Public Clearance = iota + 1
	Internal
	Confidential
	Secret
)

var (
	clearances   = []string{"", "public", "internal", "confidential", "secret"}
	clearancesZH = []string{"", "公开", "内部", "机密", "绝密"}
)

func (c Clearance) String() string { return clearances[c] }

// Permits reports whether c, taken as a ceiling, lets other pass. An unstated ceiling passes all.
func (c Clearance) Permits(other Clearance) bool { return c == 0 || other <= c }

// MarshalText implements encoding.TextMarshaler.
func (c Clearance) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads a clearance's name in English, in any case, or in Chinese.
func (c *Clearance) UnmarshalText(text []byte) error {
	name := Fold(string(text))
	i := max(slices.Index(clearances, name), slices.Index(clearancesZH, name))
	if i < 0 {
		return fmt.Errorf("unknown clearance %q; use %s", text, strings.Join(clearances[1:], ", "))
	}
	*c = Clearance(i)
	return nil
}
