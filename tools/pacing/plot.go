package main

import (
	"bytes"
	"fmt"
)

const (
	plotBudget               = 5
	panelWidth, panelHeight  = 400, 310
	left, top, width, height = 44, 52, 340, 220
	accent                   = "#0969da"
)

// plot draws the last of sixty "late" days under each kind of pacing, side by side.
func plot() ([]byte, error) {
	var svg bytes.Buffer
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12">
<title>The bar over one day, under linear and adaptive pacing</title>
<rect width="100%%" height="100%%" fill="#fff"/>
`, 2*panelWidth, panelHeight)
	for i, r := range []rule{linear, adaptive} {
		played, err := play(late, r, plotBudget, 0)
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(&svg, "<g transform=\"translate(%d)\">\n", i*panelWidth)
		panel(&svg, r.name, played[days-1])
		svg.WriteString("</g>\n")
	}
	svg.WriteString("</svg>\n")
	return svg.Bytes(), nil
}

func x(hour float64) float64       { return left + (hour-8)/12*width }
func y(confidence float64) float64 { return top + (1-confidence)*height }

func panel(svg *bytes.Buffer, name string, day []decision) {
	fmt.Fprintf(svg, `<text x="%d" y="20" font-size="14" font-weight="bold">%s: %.2f of hindsight</text>
<text x="%[1]d" y="38" fill="#57606a">line: the bar · filled: admitted · hollow: denied</text>
`, left, name, score([][]decision{day}, plotBudget))
	for _, level := range []float64{0, 0.25, 0.5, 0.75, 1} {
		fmt.Fprintf(svg, `<path d="M%d %.1fh%d" stroke="#d8dee4"/><text x="%d" y="%.1f" text-anchor="end">%.2f</text>`+"\n",
			left, y(level), width, left-6, y(level)+4, level)
	}
	for hour := 8.0; hour <= 20; hour += 3 {
		fmt.Fprintf(svg, `<text x="%.1f" y="%.1f" text-anchor="middle">%02.0f:00</text>`+"\n", x(hour)-2, y(0)+18, hour)
	}
	fmt.Fprintf(svg, `<polyline fill="none" stroke="%s" stroke-width="2" points="`, accent)
	for _, d := range day {
		fmt.Fprintf(svg, "%.1f,%.1f ", x(d.hour), y(d.bar))
	}
	svg.WriteString("\"/>\n")
	for _, d := range day {
		fill := "#fff"
		if d.admitted {
			fill = "#24292f"
		}
		fmt.Fprintf(svg, `<circle cx="%.1f" cy="%.1f" r="4" fill="%s" stroke="#24292f"/>`+"\n", x(d.hour), y(d.confidence), fill)
	}
}
