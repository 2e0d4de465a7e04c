package config

import (
	"reflect"
	"slices"
	"strings"
)

type variable struct {
	name string // without BUDDHI_
	key  string
}

// The Python tool's variables that go by another name here.
var originalVariables = []variable{
	{"BOT_QUIESCENCE_SECS", "reviewer_quiet"},
	{"MAX_WAIT_TOTAL", "reviewer_timeout"},
	{"BIZQ_ANSWER_TIMEOUT", "answer_timeout"},
	{"FIX_TRIPWIRE_OUTSIDE_LINES", "tripwire_lines"},
	{"TEST_FAILURE_MODE", "tests"},
	{"LOOP_PLAN", "plan"},
	{"TRIGGER_COPILOT", "reviewer_rules.copilot.summons.request"},
	{"TRIGGER_CLAUDE", "reviewer_rules.claude.summons.comment"},
	{"TRIGGER_CODEX", "reviewer_rules.codex.summons.comment"},
	{"TRIGGER_GEMINI", "reviewer_rules.gemini.summons.comment"},
}

// variablesOf names a variable for each key of a section, tables apart.
func variablesOf(section reflect.Type, prefix string) []variable {
	var all []variable
	keys, fields := keysOf(section)
	for i, field := range fields {
		key := prefix + keys[i]
		if isSection(field.Type) {
			all = append(all, variablesOf(field.Type, key+".")...)
		} else if field.Type.Kind() != reflect.Map {
			all = append(all, variable{strings.ToUpper(strings.ReplaceAll(key, ".", "_")), key})
		}
	}
	return all
}

func (s *Settings) applyVariables(env Env) error {
	for _, v := range slices.Concat(originalVariables, variablesOf(reflect.TypeFor[Settings](), "")) {
		name := "BUDDHI_" + v.name
		value := strings.TrimSpace(env(name))
		if value == "" {
			continue
		}
		if v.key == "tests" && strings.EqualFold(value, "escalate") {
			value = "on"
		}
		d := decoder{source: fromVariable, name: name, env: env, into: s}
		if err := d.apply(nest(scalar(value), strings.Split(v.key, ".")...)); err != nil {
			return err
		}
	}
	return nil
}
