package config

import "strings"

// YAML returns every setting as a file that Load takes back.
func (s Settings) YAML() string {
	var text strings.Builder
	for _, entry := range settingsOf(&s) {
		text.WriteString(entry.key + ": " + entry.value.String() + "\n")
	}
	return text.String()
}

// fixed is a value that cannot change while the node runs.
type fixed struct{ value }

// folderPath is the name of a folder that is made when it is needed.
type folderPath struct{ filePath }

// set refuses a ~ that no shell has expanded, which would make a folder of that name.
func (f folderPath) set(raw any) bool {
	if raw == nil {
		raw = ""
	}
	return !strings.HasPrefix(word(raw), "~") && f.filePath.set(raw)
}

func (folderPath) accepts() string { return `a folder's path without ~, or "" for none` }
