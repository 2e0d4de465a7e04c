package main

import (
	"fmt"
	"html"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

var (
	// The live view is drawn below the cursor, which then moves back up, and it is erased before the next write.
	erased = regexp.MustCompile(`\x1b\[(\d*)A\r\r\x1b\[J`)
	styled = regexp.MustCompile(`\x1b\[(\d+)m([^\x1b]*)\x1b\[0?m|[^\x1b]+`)
)

// screen gives the lines that a tall terminal is left with, still styled.
func screen(output string) []string {
	lines := []string{""}
	write := func(text string) {
		lines = append(lines[:len(lines)-1], strings.Split(lines[len(lines)-1]+text, "\n")...)
	}
	done := 0
	for _, m := range erased.FindAllStringSubmatchIndex(output, -1) {
		write(output[done:m[0]])
		up, _ := strconv.Atoi(output[m[2]:m[3]])
		lines = append(lines[:len(lines)-1-max(up, 1)], "")
		done = m[1]
	}
	write(strings.TrimSuffix(output[done:], "\n"))
	return lines
}

const (
	columns                    = 80
	cellWidth, rowHeight, edge = 8.4, 18, 16
	style                      = `text{font:14px ui-monospace,Menlo,Consolas,"DejaVu Sans Mono",monospace;fill:#d5dae2;white-space:pre}` +
		`.s1{font-weight:700;fill:#fff}.s2{fill:#8d96a5}.s31{fill:#ff8078}.s32{fill:#72d68b}.s33{fill:#e8bd5a}.s36{fill:#62c8dd}`
)

// draw sets each run of text at its own column and length, so that the layout holds in any font.
func draw(lines []string) string {
	var svg strings.Builder
	width, height := int(columns*cellWidth)+2*edge, len(lines)*rowHeight+2*edge
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" xml:space="preserve">`+"\n", width, height)
	fmt.Fprintf(&svg, "<title>A run of buddhi demo</title>\n<style>%s</style>\n"+`<rect width="100%%" height="100%%" rx="8" fill="#14181f"/>`+"\n", style)
	for row, line := range lines {
		column := 0
		for _, m := range styled.FindAllStringSubmatch(line, -1) {
			text := m[0]
			if m[1] != "" {
				text = m[2]
			}
			length := utf8.RuneCountInString(text)
			if strings.TrimSpace(text) != "" {
				fmt.Fprintf(&svg, `<text class="s%s" x="%.1f" y="%d" textLength="%.1f">%s</text>`+"\n",
					m[1], edge+float64(column)*cellWidth, edge+row*rowHeight+13, float64(length)*cellWidth, html.EscapeString(text))
			}
			column += length
		}
	}
	return svg.String() + "</svg>\n"
}
