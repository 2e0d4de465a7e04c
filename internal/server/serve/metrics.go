package serve

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// metrics names no repository and no person, since it is served without sign-in.
type metrics struct {
	registry      *prometheus.Registry
	steps         *prometheus.HistogramVec
	acts          *prometheus.CounterVec
	webhooks      *prometheus.CounterVec
	choreFailures *prometheus.CounterVec
	rescues       prometheus.Counter
	pulls         *prometheus.GaugeVec
	questions     *prometheus.GaugeVec
}

func newMetrics(agents *agentSlots) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(prometheus.WrapRegistererWithPrefix("buddhi_", registry))
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "agents_running", Help: "Agents that this server is running."},
		func() float64 { running, _ := agents.count(); return float64(running) })
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "agents_wanted", Help: "Pull requests in line for one of this server's agents."},
		func() float64 { _, waiting := agents.count(); return float64(waiting) })
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	return &metrics{
		registry: registry,
		steps: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "step_seconds", Help: "How long steps took.", Buckets: prometheus.ExponentialBuckets(0.05, 4, 9),
		}, []string{"outcome"}),
		acts:          counter("acts_total", "Acts that ended.", "action", "outcome"),
		webhooks:      counter("webhooks_total", "Webhook deliveries.", "outcome"),
		choreFailures: counter("chore_failures_total", "Failed polls, notifications and clean-ups.", "chore"),
		rescues:       counter("rescues_total", "Jobs taken over from a server that had gone quiet.").WithLabelValues(),
		pulls:         with.NewGaugeVec(prometheus.GaugeOpts{Name: "pull_requests", Help: "Open pull requests, of all servers."}, []string{"phase"}),
		questions:     with.NewGaugeVec(prometheus.GaugeOpts{Name: "questions", Help: "Open questions, of all servers."}, []string{"state"}),
	}
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

func (m *metrics) stepped(outcome string, took time.Duration) {
	m.steps.WithLabelValues(outcome).Observe(took.Seconds())
}

// logEntry puts a journal entry in the log and the metrics.
func (f *Fleet) logEntry(ref review.Ref, entry review.Entry, state *review.State) {
	switch event := entry.Event.(type) {
	case review.Ended:
		f.metrics.acts.WithLabelValues(string(event.Action), "done").Inc()
	case review.Failed:
		f.metrics.acts.WithLabelValues(string(event.Action), "failed").Inc()
	}
	for _, line := range report.Lines(entry, state) {
		f.log.Info(line.String(), "pr", ref.String())
	}
}

// count sets the gauges that are read from the database.
func (f *Fleet) count(ctx context.Context) error {
	tracked, err := f.db.PRs(ctx, store.PRFilter{Unfinished: true})
	if err != nil {
		return err
	}
	open, err := f.db.Questions(ctx, store.QuestionFilter{Open: true})
	if err != nil {
		return err
	}
	phases, states := map[string]float64{}, map[string]float64{}
	for _, pr := range tracked {
		if f.Owns(pr) {
			phases[cmp.Or(string(pr.Status.Phase), "new")]++
		}
	}
	for _, q := range open {
		if q.Person != app.Me {
			states[string(q.State)]++
		}
	}
	setAll(f.metrics.pulls, phases)
	setAll(f.metrics.questions, states)
	return nil
}

func setAll(gauges *prometheus.GaugeVec, values map[string]float64) {
	gauges.Reset()
	for label, value := range values {
		gauges.WithLabelValues(label).Set(value)
	}
}
