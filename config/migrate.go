package config

import (
	"slices"

	"gridstar/costmap"
)

// migrate keeps the meaning of the settings in a failure that version 0.1 saved, so that it replays to the same failure.
// They hold every key of that version, and none of the later ones.
func migrate(saved Layer) Layer {
	last, isWhole := saved.last("failure_folder_mb")
	if _, isLater := saved.last("reversing"); !isWhole || isLater {
		return saved
	}
	as := func(key, value string) assignment {
		last.key, last.raw = key, value
		return last
	}
	migrated := slices.Concat(Layer{as("reversing", "never"), as("max_reverse_distance", "0"), as("planner_patience", "0")}, saved)
	if a, _ := saved.last("footprint_padding"); word(a.raw) == "auto" {
		migrated = append(migrated, as("footprint_padding", halfCell))
	}
	return migrated
}

// halfCell is the word for the footprint_padding that auto stood for in version 0.1.
const halfCell = "half_cell"

// padding is a number, auto or halfCell.
type padding struct{ number[float64] }

func (p padding) set(raw any) bool {
	if word(raw) != halfCell {
		return p.number.set(raw)
	}
	*p.field = costmap.HalfCell
	return true
}

func (p padding) accepts() string { return halfCell + ", " + p.number.accepts() }

func (p padding) String() string {
	if *p.field == costmap.HalfCell {
		return halfCell
	}
	return p.number.String()
}
