package main

import (
	"bytes"
	"fmt"
)

const (
	panelWidth, panelHeight  = 400, 320
	left, top, width, height = 44, 52, 340, 220
	mostWrong                = 25
)

// plot draws errors against questions: for all the sources, and for the calibrated one alone.
func plot(curves [2][]result) []byte {
	var svg bytes.Buffer
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12">
<title>Wrong automatic decisions against questions a day, under fixed thresholds and earned autonomy</title>
<rect width="100%%" height="100%%" fill="#fff"/>
`, 2*panelWidth, panelHeight)
	panel(&svg, 0, "All four sources", 40, curves, func(r result) tally { return sum(r[:]) })
	panel(&svg, 1, "The calibrated source alone", 8, curves, func(r result) tally { return r[0] })
	svg.WriteString("</svg>\n")
	return svg.Bytes()
}

func panel(svg *bytes.Buffer, place int, title string, mostQuestions float64, curves [2][]result, pick func(result) tally) {
	x := func(questions float64) float64 { return left + questions/mostQuestions*width }
	y := func(wrong float64) float64 { return top + (1-wrong/mostWrong)*height }
	fmt.Fprintf(svg, `<g transform="translate(%d)"><text x="%d" y="20" font-size="14" font-weight="bold">%s</text>
<text x="%[2]d" y="38" fill="#57606a">wrong when alone · hollow: fixed · filled: earned</text>
<text x="%[4]d" y="%d" text-anchor="middle" fill="#57606a">questions a day</text>
`, place*panelWidth, left, title, left+width/2, top+height+36)
	for wrong := 0.0; wrong <= mostWrong; wrong += 5 {
		fmt.Fprintf(svg, `<path d="M%d %.1fh%d" stroke="#d8dee4"/><text x="%d" y="%.1f" text-anchor="end">%.0f%%</text>`+"\n",
			left, y(wrong), width, left-6, y(wrong)+4, wrong)
	}
	for questions := 0.0; questions <= mostQuestions; questions += mostQuestions / 4 {
		fmt.Fprintf(svg, `<text x="%.1f" y="%d" text-anchor="middle">%.0f</text>`+"\n", x(questions), top+height+18, questions)
	}
	for i, look := range [...]struct{ line, fill string }{{"#57606a", "#fff"}, {"#0969da", "#0969da"}} {
		var points, dots string
		for _, r := range curves[i] {
			t := pick(r)
			points += fmt.Sprintf("%.1f,%.1f ", x(t.questions()), y(t.wrongShare()))
			dots += fmt.Sprintf(`<circle cx="%.1f" cy="%.1f" r="4"/>`, x(t.questions()), y(t.wrongShare()))
		}
		fmt.Fprintf(svg, `<g stroke="%s" fill="%s"><polyline fill="none" stroke-width="2" points="%s"/>%s</g>`+"\n", look.line, look.fill, points, dots)
	}
	svg.WriteString("</g>\n")
}
