package config

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite gridstar.yaml and the tables of docs/settings.md from the schema")

func holdTo(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(want, contents(t, path)); diff != "" {
		t.Errorf("%s differs from the schema; run: go test ./config -update\n%s", path, diff)
	}
}

func contents(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestExampleFileIsTheSchema(t *testing.T) {
	var text strings.Builder
	text.WriteString("# Every gridstar setting, at its default. Copy this file and keep the lines that you change.\n" +
		"# Use it with `gridstar node --config FILE` or `roslaunch gridstar gridstar.launch config:=FILE`.\n")
	for _, section := range schema(new(Defaults())) {
		fmt.Fprintf(&text, "\n# ---- %s ----\n", section.title)
		for _, s := range section.settings {
			fmt.Fprintf(&text, "\n# %s\n# Takes %s.\n%s: %s\n", s.doc, s.value.accepts(), s.key, s.value)
		}
	}
	holdTo(t, "gridstar.yaml", text.String())

	if got := load(t, Layers{Files: []string{"gridstar.yaml"}}); !reflect.DeepEqual(got.Settings, Defaults()) {
		t.Errorf("gridstar.yaml gives %+v, want the defaults", got.Settings)
	}
}

var terse = strings.NewReplacer("a number from ", "", "a whole number from ", "whole, ", `, or "" for none`, "", ", or [] for none", "")

func TestReferenceIsTheSchema(t *testing.T) {
	const path, marker = "../docs/settings.md", "<!-- The rest is written from config/schema.go by: go test ./config -update -->\n"
	var text strings.Builder
	introduction, _, _ := strings.Cut(contents(t, path), marker)
	text.WriteString(introduction + marker)
	for _, section := range schema(new(Defaults())) {
		fmt.Fprintf(&text, "\n## %s\n\n| Key | Default | Takes | Meaning |\n|---|---|---|---|\n", section.title)
		for _, s := range section.settings {
			fmt.Fprintf(&text, "| `%s` | `%s` | %s | %s |\n", s.key, s.value, terse.Replace(s.value.accepts()), s.doc)
		}
	}
	holdTo(t, path, text.String())
}
