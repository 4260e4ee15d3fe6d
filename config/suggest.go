package config

import "strings"

// closestKey returns the key that typed most likely stands for, or "" if none is near.
func closestKey(typed string, settings []setting) string {
	typed = strings.ToLower(typed)
	var best string
	least := len(typed)/3 + 1
	for _, s := range settings {
		if d := editDistance(typed, s.key); d < least {
			best, least = s.key, d
		}
	}
	if best != "" || len(typed) < 4 {
		return best
	}
	for _, s := range settings {
		if strings.Contains(s.key, typed) || strings.Contains(typed, s.key) {
			return s.key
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
