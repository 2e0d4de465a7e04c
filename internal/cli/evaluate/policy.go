package evaluate

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files.

	"go.yaml.in/yaml/v3"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/config/yamltext"
	"github.com/buddhi/buddhi/naive"
)

const maxPolicyBytes = 1 << 20

type policy struct {
	pack            buddhi.PolicyPack
	roundsRemaining int
}

func defaultPolicy() policy { return policy{pack: naive.Pack(), roundsRemaining: 3} }

func loadPolicy(path string) (policy, error) {
	if path == "" {
		return defaultPolicy(), nil
	}
	data, err := text.ReadFile(path, maxPolicyBytes)
	if errors.Is(err, text.ErrTooLarge) {
		return policy{}, fmt.Errorf("%s: larger than %d MiB, which no policy needs", path, maxPolicyBytes>>20)
	} else if err != nil {
		return policy{}, err
	}
	pol, err := parsePolicy(data)
	if err != nil {
		return policy{}, fmt.Errorf("%s: %w", path, err)
	}
	return pol, nil
}

func parsePolicy(data []byte) (policy, error) {
	pol := defaultPolicy()
	root, err := document(data)
	if err != nil {
		return pol, err
	}
	// The pack comes first, wherever it is written, since the other keys change it.
	base := "naive"
	if err := pol.read(root, &base); err != nil {
		return pol, err
	}
	if base == "standard" {
		pol.pack = standardPack()
		if err := pol.read(root, &base); err != nil {
			return pol, err
		}
	}
	return pol, pol.pack.Validate()
}

// standardPack leaves out what needs answers and costs, which a filter never hears of.
func standardPack() buddhi.PolicyPack {
	pack := buddhi.StandardPack()
	pack.Discard, pack.Autonomy, pack.DailyCost = naive.Pack().Discard, buddhi.Autonomy{}, buddhi.Cost{}
	return pack
}

func (p *policy) read(root *yaml.Node, base *string) error {
	pack := &p.pack
	// The reference takes max_rounds and reads only rounds_remaining.
	var maxRounds int
	return fields(root, map[string]setter{
		"pack":                  oneOf(base, "naive", "standard"),
		"judgment_cap":          unit(&pack.JudgmentCap),
		"budget":                whole(&pack.Budget, 1),
		"bar_base":              unit(&pack.BarBase),
		"bar_cap":               unit(&pack.BarCap),
		"high_stakes_threshold": unit(&pack.HighStakes),
		"judgment_threshold":    unit(&pack.JudgmentThreshold),
		"effort_ceiling":        oneOf(&pack.EffortCeiling, buddhi.Low, buddhi.Medium, buddhi.High),
		"rounds_remaining":      whole(&p.roundsRemaining, math.MinInt32),
		"max_rounds":            whole(&maxRounds, math.MinInt32),
		"partition_children":    flag(&pack.Partition),
		"scope_allocations":     allocations(&pack.Allocations),
		"child_allocations":     allocations(&pack.ChildAllocations),
		"pacing":                oneOf(&pack.Pacing, buddhi.Linear, buddhi.Adaptive),
		"hard_cap":              flag(&pack.HardCap),
		"grants_flow_down":      flag(&pack.GrantsFlowDown),
		"timezone":              zone(&pack.Zone),
	})
}

func document(data []byte) (*yaml.Node, error) {
	// YAML refuses some of JSON's escapes, so JSON is read as itself.
	var root yaml.Node
	var object map[string]any
	if json.Unmarshal(data, &object) == nil {
		return &root, root.Encode(object)
	}
	typed := yamltext.Tidy(data)
	decoder := yaml.NewDecoder(strings.NewReader(typed))
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return &yaml.Node{Kind: yaml.MappingNode}, nil
	} else if err != nil {
		return nil, yamltext.Explain(typed, err)
	}
	var more any
	if err := decoder.Decode(&more); more != nil || err != nil && !errors.Is(err, io.EOF) {
		return nil, errors.New("there is more after the policy; give one YAML or JSON document")
	}
	return root.Content[0], nil
}

// setter stores one value of the policy, or says what was wanted in its place.
type setter func(*yaml.Node) error

// entries visits a mapping's keys and values.
func entries(node *yaml.Node, visit func(key string, value *yaml.Node) error) error {
	if isNull(node) {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return errors.New("want keys and values")
	}
	for pair := range slices.Chunk(node.Content, 2) {
		value := pair[1]
		if value.Alias != nil {
			value = value.Alias
		}
		if err := visit(pair[0].Value, value); err != nil {
			return err
		}
	}
	return nil
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func fields(node *yaml.Node, setters map[string]setter) error {
	known, seen := slices.Sorted(maps.Keys(setters)), map[string]bool{}
	return entries(node, func(name string, value *yaml.Node) error {
		key, err := knownKey(name, known)
		if err != nil {
			return err
		}
		if seen[key] {
			return inField(key, errors.New("given twice"))
		}
		seen[key] = true
		if isNull(value) {
			return nil
		}
		return inField(key, setters[key](value))
	})
}

func wanted(want string, node *yaml.Node) error {
	if node.Kind != yaml.ScalarNode {
		return errors.New("want " + want)
	}
	return fmt.Errorf("want %s, not %q", want, text.Cut(node.Value, 60))
}

func number(into *float64, want string, ok func(float64) bool) setter {
	return func(node *yaml.Node) error {
		if node.Decode(into) != nil || !ok(*into) {
			return wanted(want, node)
		}
		return nil
	}
}

func unit(into *float64) setter {
	return number(into, "a number from 0 to 1", func(x float64) bool { return x >= 0 && x <= 1 })
}

func whole(into *int, least int) setter {
	want := "a whole number"
	if least >= 0 {
		want += fmt.Sprintf(" from %d to %d", least, math.MaxInt32)
	}
	return func(node *yaml.Node) error {
		var x float64
		err := number(&x, want, func(x float64) bool { return x == math.Trunc(x) && x >= float64(least) && x <= math.MaxInt32 })(node)
		*into = int(x)
		return err
	}
}

func flag(into *bool) setter {
	return func(node *yaml.Node) error {
		if node.Decode(into) != nil {
			return wanted("true or false", node)
		}
		return nil
	}
}

func oneOf[T any](into *T, choices ...T) setter {
	return func(node *yaml.Node) error {
		names := make([]string, len(choices))
		for i, choice := range choices {
			if names[i] = fmt.Sprint(choice); strings.EqualFold(names[i], strings.TrimSpace(node.Value)) {
				*into = choice
				return nil
			}
		}
		return wanted(strings.Join(names, " or "), node)
	}
}

func zone(into **time.Location) setter {
	return func(node *yaml.Node) (err error) {
		if *into, err = time.LoadLocation(strings.TrimSpace(node.Value)); err != nil || node.Kind != yaml.ScalarNode {
			return wanted("a zone such as Europe/Berlin, UTC or Local", node)
		}
		return nil
	}
}

func allocations(into *map[buddhi.Scope]buddhi.Allocation) setter {
	return func(node *yaml.Node) error {
		*into = map[buddhi.Scope]buddhi.Allocation{}
		return entries(node, func(scope string, value *yaml.Node) error {
			var a buddhi.Allocation
			err := fields(value, map[string]setter{
				"weight":  number(&a.Weight, "a number above 0", func(x float64) bool { return x > 0 && !math.IsInf(x, 0) }),
				"ceiling": whole(&a.Ceiling, 1),
				"reserve": whole(&a.Reserve, 0),
			})
			if _, repeated := (*into)[buddhi.Scope(scope)]; repeated {
				err = errors.New("given twice")
			}
			(*into)[buddhi.Scope(scope)] = a
			return inField(fmt.Sprintf("[%q]", scope), err)
		})
	}
}

// unreachable gives the scopes whose allocations no item can meet.
func (p policy) unreachable() []buddhi.Scope {
	reached := func(scope buddhi.Scope) bool {
		return scope == buddhi.Root || p.pack.Partition && (p.pack.OnePool || strings.HasPrefix(string(scope), string(buddhi.Root)+"/"))
	}
	scopes := slices.DeleteFunc(slices.Sorted(maps.Keys(p.pack.Allocations)), reached)
	for _, scope := range slices.Sorted(maps.Keys(p.pack.ChildAllocations)) {
		if !reached(scope + "/") {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}
