package config

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"mvdan.cc/sh/v3/shell"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/config/yamltext"
)

// Paths is a list of places on this machine, which can also be typed as Names can.
type Paths []Path

// Path is absolute, or starts with "~" for the home folder.
type Path string

// UnmarshalText refuses a relative path, which would mean another place in each folder that a command is run from.
func (p *Path) UnmarshalText(typed []byte) error {
	path := string(typed)
	for _, home := range []string{"$HOME/", "${HOME}/"} {
		if rest, ok := strings.CutPrefix(path, home); ok {
			path = "~/" + rest
		}
	}
	if path != "~" && !strings.HasPrefix(path, "~/") && !filepath.IsAbs(path) {
		return fmt.Errorf("%s is no full path: start it with / or ~/", quoted(path))
	}
	*p = Path(path)
	return nil
}

// Strings gives the paths as they were typed.
func (p Paths) Strings() []string {
	all := make([]string, len(p))
	for i, path := range p {
		all[i] = string(path)
	}
	return all
}

// Names is a list that can also be typed as one name, or as several with commas or semicolons between them.
type Names []string

// ParseNames reads a flag's value: names with commas or spaces between them, or none.
func ParseNames(typed string) Names {
	names := Names{}
	for name := range strings.FieldsSeq(strings.Join(splitNames(typed), " ")) {
		if !strings.Contains(name, "://") {
			name = strings.ToLower(name) // only a URL's path tells the cases apart
		}
		if name != "none" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// splitNames also reads a list in brackets, as it is copied from a file into a variable. "[WIP]" alone is a name.
func splitNames(typed string) []string {
	typed = strings.TrimSpace(yamltext.Tidy([]byte(typed)))
	parts := func(s string) []string {
		return strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(",;\n，；、", r) })
	}
	if inner, ok := strings.CutPrefix(typed, "["); ok && strings.Index(inner, "]") == len(inner)-1 && inner != "" {
		if inner = inner[:len(inner)-1]; len(parts(inner)) != 1 || unquoted(inner) != inner {
			typed = inner
		}
	}
	var names []string
	for _, part := range parts(typed) {
		for _, name := range betweenQuotes().Split(part, -1) {
			if name = unquoted(name); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

var betweenQuotes = text.Pattern(`["'”’»]\s+["'“‘«]`)

func unquoted(name string) string { return strings.Trim(name, " \t\"'"+curlyQuotes) }

// CI says whether a repository has checks to wait for.
type CI string

// When says whether a local reviewer always reviews, or only if no hosted one finishes.
type When string

// Plan is the user's Claude subscription. Only PlanPro changes anything.
type Plan string

// The values that the program tells apart.
const (
	CIAuto CI = "auto"
	CINone CI = "none"

	Always   When = "always"
	Fallback When = "fallback"

	PlanPro Plan = "pro"
	PlanMax Plan = "max"
)

// Zone is a time zone, typed as its IANA name.
type Zone struct{ Location *time.Location }

// UnmarshalText tries the usual capitals too, since zone names have letter case.
func (z *Zone) UnmarshalText(typed []byte) error {
	name := strings.ReplaceAll(string(typed), "_", " ")
	for _, spelling := range []string{name, cases.Title(language.Und).String(name), strings.ToUpper(name)} {
		if location, err := time.LoadLocation(strings.ReplaceAll(spelling, " ", "_")); err == nil {
			z.Location = location
			return nil
		}
	}
	return fmt.Errorf("%s is no time zone: use a name such as Europe/Berlin or UTC", quoted(string(typed)))
}

// Hours is a part of each day, typed as 22:00-07:30, or off.
type Hours struct{ buddhi.QuietHours }

// UnmarshalText leaves the zone for Resolve to fill in.
func (h *Hours) UnmarshalText(typed []byte) (err error) {
	if on, notSwitch := parseSwitch(string(typed)); notSwitch == nil && !on {
		*h = Hours{}
		return nil
	}
	h.QuietHours, err = buddhi.ParseQuietHours(strings.ReplaceAll(string(typed), "–", "-"), nil)
	return err
}

func parseSwitch(typed string) (bool, error) {
	switch strings.ToLower(typed) {
	case "true", "yes", "y", "on", "1":
		return true, nil
	case "false", "no", "n", "off", "0":
		return false, nil
	}
	return false, fmt.Errorf("%s is neither on nor off", quoted(typed))
}

func parseCount(typed string) (int, error) {
	n, err := strconv.ParseUint(typed, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("%s is not a whole number, such as 10", quoted(typed))
	}
	return int(n), nil
}

func parseDollars(typed string) (float64, error) {
	n, err := strconv.ParseFloat(strings.TrimPrefix(typed, "$"), 64)
	if err != nil || n < 0 || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0, fmt.Errorf("%s is not an amount of US dollars, such as 7.50", quoted(typed))
	}
	return n, nil
}

func parseDuration(typed string) (time.Duration, error) {
	units := strings.NewReplacer(
		" ", "", "hours", "h", "hour", "h", "minutes", "m", "minute", "m", "mins", "m", "min", "m", "seconds", "s", "second", "s", "secs", "s", "sec", "s",
	)
	d, err := time.ParseDuration(units.Replace(strings.ToLower(typed)))
	if err != nil || d < 0 {
		return 0, fmt.Errorf("%s is not a time with its unit, such as 90s, 15m or 2h", quoted(typed))
	}
	return d, nil
}

func parseChoice(typed string, choices []string) (string, error) {
	choice := strings.ReplaceAll(canonical(typed), "_", "-")
	if on, err := parseSwitch(typed); err == nil && slices.Contains(choices, "on") {
		choice = map[bool]string{true: "on", false: "off"}[on]
	}
	if !slices.Contains(choices, choice) {
		return "", fmt.Errorf("%s is not one of %s", quoted(typed), strings.Join(choices, ", "))
	}
	return choice, nil
}

func parseCommand(typed string, env Env) ([]string, error) {
	words, err := shell.Fields(typed, env)
	if err != nil {
		return nil, errors.New("write one command with its quotes closed; for pipes or &&, use sh -c '...'")
	}
	return words, nil
}

// canonical is the form in which keys are compared.
func canonical(key string) string {
	return strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(strings.TrimSpace(key)))
}

func quoted(typed string) string { return strconv.Quote(text.Line(text.Redact(typed), 60)) }

// nearest gives the known word that typed is most likely meant to be.
func nearest(typed string, known []string) string {
	typed = text.Cut(canonical(typed), 100)
	distance := func(word string) int {
		d := 2 * levenshtein.ComputeDistance(typed, word)
		if len(typed) > 3 && len(word) > 3 && (strings.Contains(word, typed) || strings.Contains(typed, word)) {
			d = min(d, 5)
		}
		return d
	}
	return slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
}
