package people

import (
	"context"
	"errors"
)

func readTable(context.Context, string) ([]*entry, error) {
	return nil, errors.Join(errNoHeader)
}
