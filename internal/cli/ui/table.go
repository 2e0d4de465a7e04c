package ui

import (
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
)

// Column describes one column of a table.
type Column struct {
	Title string
	// Right aligns it as numbers are.
	Right bool
	// Wrap continues a long cell on more lines, where it would otherwise be cut.
	Wrap bool
}

// Cell is one entry of a table.
type Cell struct {
	Text  string
	Style Style
}

// Row makes a row of plain cells.
func Row(texts ...string) []Cell {
	row := make([]Cell, len(texts))
	for i, s := range texts {
		row[i].Text = s
	}
	return row
}

const (
	gap         = "  "
	longestCell = 2000
)

// Table lays rows out within the screen, taking room from the widest columns first.
// It has a header if any column has a title. Each line ends with a newline.
func (s Screen) Table(columns []Column, rows [][]Cell) string {
	header := make([]Cell, len(columns))
	for i, column := range columns {
		header[i] = Cell{column.Title, Faint}
	}
	if slices.ContainsFunc(columns, func(c Column) bool { return c.Title != "" }) {
		rows = append([][]Cell{header}, rows...)
	}
	clean := make([][]Cell, len(rows))
	widths := make([]int, len(columns))
	for r, row := range rows {
		clean[r] = make([]Cell, len(columns))
		for i, cell := range row {
			clean[r][i] = Cell{text.Line(text.Clean(cell.Text), longestCell), cell.Style}
			widths[i] = max(widths[i], Width(clean[r][i].Text))
		}
	}
	shrink(widths, s.Width-len(gap)*(len(columns)-1))
	var out strings.Builder
	for _, row := range clean {
		s.writeRow(&out, columns, widths, row)
	}
	return out.String()
}

func shrink(widths []int, room int) {
	const least = 4
	for _, width := range widths {
		room -= width
	}
	for ; room < 0 && slices.Max(widths) > least; room++ {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
}

func (s Screen) writeRow(out *strings.Builder, columns []Column, widths []int, row []Cell) {
	cells := make([][]string, len(row))
	height := 1
	for i, cell := range row {
		cells[i] = []string{Fit(cell.Text, widths[i])}
		if columns[i].Wrap {
			cells[i] = Wrap(cell.Text, widths[i])
		}
		height = max(height, len(cells[i]))
	}
	for n := range height {
		parts := make([]string, len(row))
		for i, lines := range cells {
			var words string
			if n < len(lines) {
				words = lines[n]
			}
			padding := strings.Repeat(" ", max(widths[i]-Width(words), 0))
			if words = s.paint(row[i].Style, words); columns[i].Right {
				parts[i] = padding + words
			} else {
				parts[i] = words + padding
			}
		}
		out.WriteString(strings.TrimRight(strings.Join(parts, gap), " ") + "\n")
	}
}
