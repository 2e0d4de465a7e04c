package config

import (
	"reflect"
	"slices"
	"strings"
)

// Variable is an environment variable, and the key that it sets.
type Variable struct{ Name, Key string }

// The Python tool's variables that go by another name here.
var originalVariables = []Variable{
	{"BUDDHI_BOT_QUIESCENCE_SECS", "reviewer_quiet"},
	{"BUDDHI_MAX_WAIT_TOTAL", "reviewer_timeout"},
	{"BUDDHI_BIZQ_ANSWER_TIMEOUT", "answer_timeout"},
	{"BUDDHI_FIX_TRIPWIRE_OUTSIDE_LINES", "tripwire_lines"},
	{"BUDDHI_TEST_FAILURE_MODE", "tests"},
	{"BUDDHI_LOOP_PLAN", "plan"},
	{"BUDDHI_TRIGGER_COPILOT", "reviewer_rules.copilot.summons.request"},
	{"BUDDHI_TRIGGER_CLAUDE", "reviewer_rules.claude.summons.comment"},
	{"BUDDHI_TRIGGER_CODEX", "reviewer_rules.codex.summons.comment"},
	{"BUDDHI_TRIGGER_GEMINI", "reviewer_rules.gemini.summons.comment"},
}

// variablesOf names a variable for each key of a section, tables apart.
func variablesOf(section reflect.Type, prefix string) []Variable {
	var all []Variable
	keys, fields := keysOf(section)
	for i, field := range fields {
		key := prefix + keys[i]
		if IsSection(field.Type) {
			all = append(all, variablesOf(field.Type, key+".")...)
		} else if field.Type.Kind() != reflect.Map {
			all = append(all, Variable{"BUDDHI_" + strings.ToUpper(strings.ReplaceAll(key, ".", "_")), key})
		}
	}
	return all
}

// Variables lists those that set a key. Of two for one key, the later wins.
func Variables() []Variable {
	return slices.Concat(originalVariables, variablesOf(reflect.TypeFor[Settings](), ""))
}

func (s *Settings) applyVariables(env Env) error {
	for _, v := range Variables() {
		value := strings.TrimSpace(env(v.Name))
		if value == "" {
			continue
		}
		if v.Key == "tests" && strings.EqualFold(value, "escalate") {
			value = "on"
		}
		d := decoder{source: fromVariable, name: v.Name, env: env, into: s}
		if err := d.apply(nest(scalar(value), strings.Split(v.Key, ".")...)); err != nil {
			return err
		}
	}
	return nil
}
