package local

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
)

func TestQuestionsOvertakeBackgroundWorkAndLongTextsGoFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, gate := &pool{cores: 1}, make(chan struct{})
		var ran []int
		submit := func(ctx context.Context, level priority, lengths ...int) {
			var inputs []input
			for _, n := range lengths {
				inputs = append(inputs, input{ids: make([]int32, n)})
			}
			go func() {
				got, err := spread(ctx, p, level, inputs, func(in input) (int, error) {
					<-gate
					ran = append(ran, len(in.ids))
					return len(in.ids), nil
				})
				if !errors.Is(err, ctx.Err()) || err == nil && !slices.Equal(got, lengths) {
					t.Errorf("got %v, %v; want %v", got, err, lengths)
				}
			}()
			synctest.Wait()
		}
		abandoned, cancel := context.WithCancel(t.Context())
		submit(t.Context(), background, 10, 30, 20)
		submit(abandoned, question, 99)
		submit(t.Context(), question, 1, 2)
		cancel()
		close(gate)
		p.close()
		synctest.Wait()
		if want := []int{30, 2, 1, 20, 10}; !slices.Equal(ran, want) {
			t.Errorf("ran %v, want %v", ran, want)
		}
		if err := p.add(question, nil); !errors.Is(err, errClosed) {
			t.Errorf("after close: %v", err)
		}
	})
}
