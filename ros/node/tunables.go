package node

import (
	"fmt"
	"strconv"
	"strings"

	"gridstar/config"
	"gridstar/ros/msg"
	"gridstar/ros/param"
)

// autoNumber stands for auto, since dynamic_reconfigure's numbers take no words.
const autoNumber = "-1"

var typeWords = map[config.Kind]string{config.KindText: "str", config.KindBool: "bool", config.KindInt: "int", config.KindFloat: "double"}

// typed converts a tunable's text to its kind. The word auto stays a word.
func typed(kind config.Kind, text string) param.Value {
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case kind == config.KindBool:
		return param.Bool(text == "true")
	case kind == config.KindText || err != nil:
		return param.String(text)
	case kind == config.KindInt:
		return param.Int(number)
	}
	return param.Float(number)
}

// configOf returns the message that has the given text for each tunable.
func configOf(tunables []config.Tunable, textOf func(config.Tunable) string) msg.Config {
	var m msg.Config
	for _, t := range tunables {
		text := textOf(t)
		if t.Auto && text == "auto" {
			text = autoNumber
		}
		switch v := typed(t.Kind, text).(type) {
		case param.Bool:
			m.Bools = append(m.Bools, msg.Parameter[bool]{Name: t.Key, Value: bool(v)})
		case param.Int:
			m.Ints = append(m.Ints, msg.Parameter[int32]{Name: t.Key, Value: int32(v)})
		case param.Float:
			m.Doubles = append(m.Doubles, msg.Parameter[float64]{Name: t.Key, Value: float64(v)})
		default:
			m.Strs = append(m.Strs, msg.Parameter[string]{Name: t.Key, Value: text})
		}
	}
	for _, g := range groupsOf(tunables) {
		m.Groups = append(m.Groups, msg.GroupState{Name: g.Name, State: true, ID: g.ID})
	}
	return m
}

func valuesOf(s config.Settings) *msg.Config {
	return new(configOf(s.Tunables(), func(t config.Tunable) string { return t.Text }))
}

// changesOf returns the values of a request as text, by key.
func changesOf(m *msg.Config) map[string]string {
	changes := map[string]string{}
	addTexts(changes, m.Bools)
	addTexts(changes, m.Ints)
	addTexts(changes, m.Strs)
	addTexts(changes, m.Doubles)
	for _, t := range config.Defaults().Tunables() {
		if t.Auto && changes[t.Key] == autoNumber {
			changes[t.Key] = "auto"
		}
	}
	return changes
}

func addTexts[T bool | int32 | string | float64](texts map[string]string, parameters []msg.Parameter[T]) {
	for _, p := range parameters {
		texts[p.Name] = fmt.Sprint(p.Value)
	}
}

func describeTunables() *msg.ConfigDescription {
	tunables := config.Defaults().Tunables()
	return &msg.ConfigDescription{
		Groups: groupsOf(tunables),
		Dflt:   *valuesOf(config.Defaults()),
		Max:    configOf(tunables, func(t config.Tunable) string { return limit(t, t.Max, "true") }),
		Min: configOf(tunables, func(t config.Tunable) string {
			if t.Auto {
				return autoNumber
			}
			return limit(t, t.Min, "false")
		}),
	}
}

func limit(t config.Tunable, number float64, boolean string) string {
	switch t.Kind {
	case config.KindText:
		return ""
	case config.KindBool:
		return boolean
	default:
		return fmt.Sprint(number)
	}
}

// groupsOf has a group for each section, below the root that clients expect.
func groupsOf(tunables []config.Tunable) []msg.Group {
	groups := []msg.Group{{Name: "Default"}}
	for i, t := range tunables {
		if i == 0 || t.Section != tunables[i-1].Section {
			groups = append(groups, msg.Group{Name: strings.NewReplacer(" ", "_", "'", "").Replace(t.Section), ID: int32(len(groups))})
		}
		if t.Auto {
			t.Doc += " Here " + autoNumber + " is auto."
		}
		g := &groups[len(groups)-1]
		g.Parameters = append(g.Parameters, msg.ParamDescription{Name: t.Key, Type: typeWords[t.Kind], Description: t.Doc, EditMethod: editMethod(t)})
	}
	return groups
}

// editMethod lists a tunable's choices as the Python literal that clients evaluate.
func editMethod(t config.Tunable) string {
	if len(t.Choices) == 0 {
		return ""
	}
	constants := make([]string, len(t.Choices))
	for i, name := range t.Choices {
		value := name
		if t.Kind == config.KindText {
			value = strconv.Quote(name)
		}
		constants[i] = fmt.Sprintf(`{"name": %q, "type": %q, "value": %s, "description": ""}`, name, typeWords[t.Kind], value)
	}
	return fmt.Sprintf(`{"enum_description": %q, "enum": [%s]}`, t.Doc, strings.Join(constants, ", "))
}
