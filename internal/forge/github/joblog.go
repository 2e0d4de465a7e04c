package github

import (
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/buddhi/buddhi/internal/base/text"
)

const (
	longestLogLine = 1000
	errorMark      = "##[error]"
	stepMark       = "##[group]Run "
	omission       = "[…]\n"
)

// These are plain words and no patterns, since a log can have a million lines.
var (
	// failureWords are how test runners and compilers name a failure.
	failureWords = []string{
		"FAIL", "Failure:", "Failed ", "panic:", "panicked at", "fatal error", "DATA RACE", "Traceback (most", "AssertionError", "not ok ",
		"error[", "error TS", ": error", "[ERROR]", "✕", "✖", "✗", "✘", "●", " failing",
	}
	// troubleWords, in any case, are also in the chatter of a healthy run.
	troubleWords = []string{"error", "fail", "exception", "fatal", "expected", "timed out"}
	// passWords mark a passing test, whose name can hold any of those.
	passWords = []string{"PASS", "=== RUN", "✓", "✔", "... ok"}
)

// failureIn gives, in at most limit bytes, the parts of a job's log that say why it failed, in their order.
// What follows the last error is the runner's cleaning up.
func failureIn(log string, limit int) string {
	lines, errs := logLines(log)
	if len(lines) == 0 {
		return ""
	}
	if len(errs) == 0 {
		errs = []int{len(lines) - 1}
	}
	e := excerpt{lines: lines[:errs[len(errs)-1]+1], kept: map[int]string{}}
	last := len(e.lines) - 1
	failures, elsewhere, troubles := suspects(e.lines)

	// Each kind of evidence may fill the excerpt up to its mark, so that none crowds out the next.
	upTo := func(percent int) int { return limit * percent / 100 }
	e.keep([]int{last}, 0, 0, limit)
	e.keep(errs, 0, 0, upTo(20))
	e.keep(failures, 5, 15, upTo(55))
	e.keep(errs[:1], 40, 0, upTo(70))
	e.keep(elsewhere, 2, 6, upTo(80))
	e.keep(troubles, 1, 3, upTo(90))
	e.keep([]int{last}, last, 0, limit)
	return e.String()
}

// logLines gives the lines that are not blank, without their times, and the places of the runner's errors.
func logLines(log string) (lines []string, errs []int) {
	inKey := false
	for line := range strings.Lines(log) {
		line = strings.TrimRightFunc(text.Plain(withoutTimestamp(line)), unicode.IsSpace)
		// A cut could part a private key from the heading by which it is known.
		if line == "" || inKey && !strings.Contains(strings.TrimLeft(line, " \t+-"), " ") {
			continue
		}
		inKey = strings.HasSuffix(line, "PRIVATE KEY-----") && strings.Contains(line, "-----BEGIN")
		if strings.HasPrefix(line, errorMark) {
			errs = append(errs, len(lines))
		}
		lines = append(lines, line)
	}
	return lines, errs
}

func withoutTimestamp(line string) string {
	stamp, rest, _ := strings.Cut(line, " ")
	if _, err := time.Parse(time.RFC3339Nano, stamp); err != nil {
		return line
	}
	return rest
}

// suspects finds the failures in the steps that failed, those in other steps, and the lesser signs in the steps that failed.
// A line that differs from an earlier one only in its numbers is left out.
func suspects(lines []string) (failures, elsewhere, troubles []int) {
	failedStep := make([]bool, len(lines))
	for i, failed := len(lines)-1, true; i >= 0; i-- {
		failed = failed || strings.HasPrefix(lines[i], errorMark)
		failedStep[i] = failed
		failed = failed && !strings.HasPrefix(lines[i], stepMark)
	}
	seen := map[string]bool{}
	for i, line := range lines {
		var kind *[]int
		switch failure := text.ContainsAny(line, failureWords...); {
		case text.ContainsAny(line, passWords...):
			continue
		case failure && failedStep[i]:
			kind = &failures
		case failure:
			kind = &elsewhere
		case failedStep[i] && text.ContainsAny(strings.ToLower(line), troubleWords...):
			kind = &troubles
		default:
			continue
		}
		if shape := strings.Join(strings.FieldsFunc(line, unicode.IsDigit), ""); !seen[shape] {
			seen[shape], *kind = true, append(*kind, i)
		}
	}
	return failures, elsewhere, troubles
}

// An excerpt is a choice of a log's lines.
type excerpt struct {
	lines []string
	kept  map[int]string
	size  int
}

// keep adds lines, each with its neighbours, until the excerpt would pass a size.
func (e *excerpt) keep(places []int, before, after, size int) {
	for _, at := range places {
		for i := at; i >= max(at-before, 0); i-- {
			if !e.add(i, size) {
				return
			}
		}
		for i := at + 1; i <= min(at+after, len(e.lines)-1); i++ {
			if !e.add(i, size) {
				return
			}
		}
	}
}

func (e *excerpt) add(i, size int) bool {
	if e.kept[i] != "" {
		return true
	}
	// Secrets are masked before the cut, which could leave the half of one that no pattern knows.
	line := text.Cut(text.Redact(e.lines[i]), longestLogLine) + "\n"
	cost := len(line)
	if e.kept[i-1] == "" && e.kept[i+1] == "" {
		cost += len(omission)
	}
	if e.size+cost > size {
		return false
	}
	e.kept[i], e.size = line, e.size+cost
	return true
}

func (e *excerpt) String() string {
	var out strings.Builder
	for _, i := range slices.Sorted(maps.Keys(e.kept)) {
		if i > 0 && e.kept[i-1] == "" {
			out.WriteString(omission)
		}
		out.WriteString(e.kept[i])
	}
	return strings.TrimSpace(out.String())
}
