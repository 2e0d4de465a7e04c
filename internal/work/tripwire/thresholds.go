package tripwire

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

var (
	floor   = anyOf(`(?i)(fail[-_]under\w*|threshold|minimum\w*|min[-_]?(coverage|score|msi)|coverage|\b(lines|branches|functions|statements|target|total|level|AnalysisLevel|WarningLevel|break))["']?[\s:=>(]+["']?(\d+(?:\.\d+)?)`)
	ceiling = anyOf(`(?i)(\bmax[\w-]*|[\w-]*complexity|errorLevel|line[-_]length|retries|reruns)["']?([\s:=>(]+)["']?(\d+(?:\.\d+)?)`)
)

// limit is a number that bounds something. A greater strictness is a higher bar.
type limit struct {
	line       int
	strictness float64
}

func (f *file) limits(s source) map[string]limit {
	found, places, checker := map[string]limit{}, headings(s.code), checkerFile().MatchString(f.Path())
	for i, line := range s.code {
		if !checker && !aboutChecks().MatchString(places[i]+" "+line) && !strings.Contains(strings.ToLower(line), "threshold") {
			continue
		}
		place := strings.TrimSuffix(places[i], label().FindStringSubmatch(line)[1])
		for _, match := range floor().FindAllStringSubmatch(line, -1) {
			value, _ := strconv.ParseFloat(match[len(match)-1], 64)
			if match[1] == "threshold" && strings.Contains(f.Path(), "codecov") {
				value = -value // there it is how far coverage may drop
			}
			found[place+match[1]] = limit{i, value}
		}
		for _, match := range ceiling().FindAllStringSubmatch(line, -1) {
			value, _ := strconv.ParseFloat(match[len(match)-1], 64)
			found[place+match[1]] = limit{i, -value}
		}
	}
	return found
}

func (f *file) checkThresholds() {
	base, before, after := f.limits(f.base), f.limits(f.before), f.limits(f.after)
	for _, key := range slices.Sorted(maps.Keys(base)) {
		old, had := before[key]
		now, has := after[key]
		switch {
		case !had:
		case has && now.strictness < min(old.strictness, base[key].strictness):
			f.trip(BarLowered, line(old.line), line(now.line))
		case !has && old.strictness > 0 && len(after) < len(before):
			f.trip(BarLowered, line(old.line), span{})
		}
	}
}
