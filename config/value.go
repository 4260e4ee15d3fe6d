package config

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gridstar/costmap"
)

// value is the typed field behind a setting.
type value interface {
	// set stores what YAML or XML-RPC decoded, and reports whether the field can take it.
	set(raw any) bool
	// accepts says what set takes, as a noun phrase.
	accepts() string
	// String returns the field as YAML that set takes back.
	String() string
}

// word returns a scalar as it compares with keywords: as trimmed, lower-case text.
func word(raw any) string { return strings.ToLower(strings.TrimSpace(fmt.Sprint(raw))) }

// toFloat takes any finite number, an angle, and text that spells a number: rosparam reads 1e-3 as a string.
func toFloat(raw any) (float64, bool) {
	v, err := strconv.ParseFloat(word(raw), 64)
	if err != nil {
		v = angle(word(raw))
	}
	return v, !math.IsNaN(v) && !math.IsInf(v, 0)
}

func decimal(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

type number[T int | float64] struct {
	field     *T
	low, high T
	auto      *T // what the word "auto" stores, if it is allowed
}

func between[T int | float64](field *T, low, high T) number[T] {
	return number[T]{field: field, low: low, high: high}
}

func (n number[T]) orAuto(auto T) number[T] {
	n.auto = &auto
	return n
}

func (n number[T]) set(raw any) bool {
	if n.auto != nil && word(raw) == "auto" {
		*n.field = *n.auto
		return true
	}
	v, ok := toFloat(raw)
	if !ok || v < float64(n.low) || v > float64(n.high) || float64(T(v)) != v {
		return false
	}
	*n.field = T(v)
	return true
}

func (n number[T]) accepts() string {
	text := "number from " + decimal(float64(n.low)) + " to " + decimal(float64(n.high))
	if _, whole := any(n.low).(int); whole {
		text = "whole " + text
	}
	if n.auto != nil {
		return "auto or a " + text
	}
	return "a " + text
}

func (n number[T]) String() string {
	if n.auto != nil && *n.field == *n.auto {
		return "auto"
	}
	return decimal(float64(*n.field))
}

type boolean struct{ field *bool }

// set takes the spellings of YAML 1.1, which rosparam reads.
func (b boolean) set(raw any) bool {
	switch word(raw) {
	case "true", "yes", "on", "1":
		*b.field = true
	case "false", "no", "off", "0":
		*b.field = false
	default:
		return false
	}
	return true
}

func (boolean) accepts() string  { return "true or false" }
func (b boolean) String() string { return strconv.FormatBool(*b.field) }

// unknownRule is inflate_around_unknown, which stands for two options.
type unknownRule struct{ options *costmap.Options }

func (u unknownRule) set(raw any) bool {
	every, isAuto := false, word(raw) == "auto"
	if !isAuto && !(boolean{&every}).set(raw) {
		return false
	}
	u.options.InflateAroundUnknown, u.options.InflateUnknownAreas = every, isAuto
	return true
}

func (unknownRule) accepts() string { return "auto, true or false" }

func (u unknownRule) String() string {
	if u.options.InflateUnknownAreas && !u.options.InflateAroundUnknown {
		return "auto"
	}
	return strconv.FormatBool(u.options.InflateAroundUnknown)
}

type choice[T ~string | int] struct {
	field   *T
	choices []T
}

func oneOf[T ~string | int](field *T, choices ...T) choice[T] { return choice[T]{field, choices} }

func (c choice[T]) set(raw any) bool {
	i := slices.IndexFunc(c.choices, func(option T) bool { return word(option) == word(raw) })
	if i >= 0 {
		*c.field = c.choices[i]
	}
	return i >= 0
}

func (c choice[T]) accepts() string {
	words := make([]string, len(c.choices))
	for i, option := range c.choices {
		words[i] = word(option)
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

func (c choice[T]) String() string { return word(*c.field) }

// name is a tf frame or a ROS topic.
type name struct {
	field   *string
	pattern *regexp.Regexp
	phrase  string
	trim    string // leading characters that mean nothing
	blank   bool   // a key with no value means none; a cut-off file could not make that unsafe
}

var (
	framePattern         = regexp.MustCompile(`^[\pL\pN_/.:-]+$`)
	requiredTopicPattern = regexp.MustCompile(`^[A-Za-z/~][\w/]*$`)
	topicPattern         = regexp.MustCompile(`^([A-Za-z/~][\w/]*)?$`)
)

func frameName(field *string) name {
	return name{field: field, pattern: framePattern, phrase: "a frame name", trim: "/"}
}
func topicName(field *string) name {
	return name{field: field, pattern: topicPattern, phrase: `a topic name, or "" for none`}
}

func (n name) orBlank() name {
	n.blank = true
	return n
}

func requiredTopic(field *string) name {
	return name{field: field, pattern: requiredTopicPattern, phrase: "a topic name"}
}

func (n name) set(raw any) bool {
	text, isText := raw.(string)
	text = strings.TrimLeft(strings.TrimSpace(text), n.trim)
	if !isText && (raw != nil || !n.blank) || !n.pattern.MatchString(text) {
		return false
	}
	*n.field = text
	return true
}

func (n name) accepts() string { return n.phrase }
func (n name) String() string  { return strconv.Quote(*n.field) }

// filePath is the name of a file that is read later.
type filePath struct{ field *string }

func (f filePath) set(raw any) bool {
	text, isText := raw.(string)
	if !isText {
		return false
	}
	*f.field = strings.TrimSpace(text)
	return true
}

// startFrom makes a relative path start from a folder.
func (f filePath) startFrom(folder string) {
	if *f.field != "" && !filepath.IsAbs(*f.field) {
		*f.field = filepath.Join(folder, *f.field)
	}
}

func (filePath) accepts() string  { return `a file's path, or "" for none` }
func (f filePath) String() string { return strconv.Quote(*f.field) }

// costmap_2d needs no comma between corners.
var betweenCorners = regexp.MustCompile(`\]\s*\[`)

type polygon struct{ field *[]costmap.Point }

// set takes a list of corners or, as costmap_2d does, a string that holds one.
func (p polygon) set(raw any) bool {
	if raw == nil {
		return false
	}
	if text, isText := raw.(string); isText {
		var err error
		if raw, err = parseValue(betweenCorners.ReplaceAllString(text, "], [")); err != nil {
			return false
		}
	}
	list, isList := raw.([]any)
	if (!isList && raw != nil) || len(list) == 1 || len(list) == 2 {
		return false
	}
	var corners []costmap.Point
	for _, item := range list {
		pair, _ := item.([]any)
		if len(pair) != 2 {
			return false
		}
		x, xOK := toFloat(pair[0])
		y, yOK := toFloat(pair[1])
		if !xOK || !yOK {
			return false
		}
		corners = append(corners, costmap.Point{X: x, Y: y})
	}
	*p.field = corners
	return true
}

func (polygon) accepts() string { return "three or more corners, [[x, y], ...], or [] for none" }

func (p polygon) String() string {
	corners := make([]string, len(*p.field))
	for i, corner := range *p.field {
		corners[i] = "[" + decimal(corner.X) + ", " + decimal(corner.Y) + "]"
	}
	return "[" + strings.Join(corners, ", ") + "]"
}

var decimalComma = regexp.MustCompile(`^-?\d+,\d+$`)

// refusal explains why v did not take raw.
func refusal(v value, raw any) error {
	problem := fmt.Sprintf("cannot be %.80q", fmt.Sprint(raw))
	switch {
	case raw == nil:
		problem = "has no value"
	case decimalComma.MatchString(word(raw)):
		problem += " (decimals take a point, not a comma)"
	}
	return errors.New(problem + "; give " + v.accepts())
}
