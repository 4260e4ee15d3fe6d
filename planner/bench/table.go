package bench

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"
)

// sample is the time of one job, and of each baseline on the same input; 0 if that did not run.
type sample struct{ own, classic, gonum time.Duration }

// Row sums up one job. Times are in milliseconds.
type Row struct {
	Job     string  `json:"job"`
	Runs    int     `json:"runs"`
	Mean    float64 `json:"mean_ms"`
	Median  float64 `json:"p50_ms"`
	P95     float64 `json:"p95_ms"`
	P99     float64 `json:"p99_ms"`
	Classic Ratio   `json:"classic,omitzero"`
	Gonum   Ratio   `json:"gonum,omitzero"`
}

// Ratio is a baseline's summed time over the planner's, on the inputs that both finished.
type Ratio struct {
	Times float64 `json:"times"`
	Runs  int     `json:"runs"`
	Mean  float64 `json:"mean_ms"` // the baseline's own
}

// String returns the ratio with its number of runs, or a dash if there were none.
func (r Ratio) String() string {
	if r.Runs == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1fx (%d)", r.Times, r.Runs)
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func summarise(job string, samples []sample) Row {
	times := make([]float64, len(samples))
	for i, s := range samples {
		times[i] = milliseconds(s.own)
	}
	slices.Sort(times)
	quantile := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, times, nil) }
	return Row{
		Job: job, Runs: len(times), Mean: stat.Mean(times, nil), Median: quantile(0.5), P95: quantile(0.95), P99: quantile(0.99),
		Classic: ratio(samples, func(s sample) time.Duration { return s.classic }),
		Gonum:   ratio(samples, func(s sample) time.Duration { return s.gonum }),
	}
}

func ratio(samples []sample, baseline func(sample) time.Duration) Ratio {
	var own, other time.Duration
	runs := 0
	for _, s := range samples {
		if baseline(s) > 0 {
			own, other, runs = own+s.own, other+baseline(s), runs+1
		}
	}
	return Ratio{float64(other) / float64(max(own, 1)), runs, milliseconds(other) / float64(max(runs, 1))}
}

func (r Result) title() string {
	title := fmt.Sprintf("%s: %d x %d cells, %d queries", r.Name, r.Width, r.Height, r.Queries)
	if r.Failed > 0 {
		title += fmt.Sprintf(" (%d with no path)", r.Failed)
	}
	return title
}

// WriteTable prints the result for a person.
func (r Result) WriteTable(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n%-18s %5s %9s %9s %9s %9s %16s %16s\n",
		r.title(), "", "runs", "mean ms", "p50", "p95", "p99", "vs classic A*", "vs gonum A*")
	for _, row := range r.Rows {
		fmt.Fprintf(&text, "%-18s %5d %9.3f %9.3f %9.3f %9.3f %16v %16v\n",
			row.Job, row.Runs, row.Mean, row.Median, row.P95, row.P99, row.Classic, row.Gonum)
	}
	_, err := fmt.Fprintln(w, text.String())
	return err
}
