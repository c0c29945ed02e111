package bot

import (
	"context"
	"errors"
	"math"

	"github.com/prometheus/client_golang/prometheus"
)

func (b *Bot) register(registry prometheus.Registerer) error {
	b.ended = prometheus.NewCounterVec(prometheus.CounterOpts{Name: "deskmate_events_total", Help: "Events and notices, by how they ended."},
		[]string{"platform", "outcome"})
	if registry == nil {
		return nil
	}
	waiting := prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "deskmate_inbox_waiting", Help: "Events and notices that have not ended."}, func() float64 {
		if n, err := b.Waiting(context.Background()); err == nil {
			return float64(n)
		}
		return math.NaN()
	})
	errs := []error{registry.Register(b.ended), registry.Register(waiting)}
	for _, l := range b.links {
		opts := prometheus.GaugeOpts{Name: "deskmate_adapter_up", Help: "0 while an adapter's connection is down.", ConstLabels: prometheus.Labels{"adapter": l.Name}}
		errs = append(errs, registry.Register(prometheus.NewGaugeFunc(opts, func() float64 {
			if l.outage.Load() != nil {
				return 0
			}
			return 1
		})))
	}
	return errors.Join(errs...)
}
