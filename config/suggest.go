package config

import "strings"

func keysOf(settings []setting) []string {
	keys := make([]string, len(settings))
	for i, s := range settings {
		keys[i] = s.key
	}
	return keys
}

// closest returns the first of the keys that typed is the least misspelling of, or "" if none is near.
func closest(typed string, keys []string) string {
	typed = strings.ToLower(typed)
	var best string
	least := len(typed)/3 + 1
	for _, key := range keys {
		if len(typed)-len(key) >= least {
			continue
		}
		if d := editDistance(typed, key); d < least {
			best, least = key, d
		}
	}
	return best
}

// suggestion returns the key that typed most likely stands for, or "" if there is none.
func suggestion(typed string, keys []string) string {
	if best := closest(typed, keys); best != "" || len(typed) < 4 {
		return best
	}
	typed = strings.ToLower(typed)
	for _, key := range keys {
		if strings.Contains(key, typed) || strings.Contains(typed, key) {
			return key
		}
	}
	return ""
}

// editDistance returns the Levenshtein distance between the bytes of a and b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
