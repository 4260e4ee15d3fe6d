// Package manual_test checks that the manual's links lead somewhere.
package manual_test

import (
	"flag"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	root = flag.String("root", "../..", "a checkout, or an unpacked release archive")

	fencedCode  = regexp.MustCompile("(?ms)^```.*?^```")
	link        = regexp.MustCompile(`(?:\]\(|src=")([^)"\s]+)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// matches returns the first group of each match in a page, outside its fenced code.
func matches(t *testing.T, page string, pattern *regexp.Regexp) (found []string) {
	t.Helper()
	text, err := fs.ReadFile(os.DirFS(*root), page)
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range pattern.FindAllSubmatch(fencedCode.ReplaceAll(text, nil), -1) {
		found = append(found, string(match[1]))
	}
	return found
}

// anchors returns the anchors that GitHub gives a page's headings.
func anchors(t *testing.T, page string) []string {
	t.Helper()
	titles := matches(t, page, heading)
	for i, title := range titles {
		titles[i] = strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
	}
	return titles
}

func pages(t *testing.T) []string {
	t.Helper()
	found, err := fs.Glob(os.DirFS(*root), "docs/*.md")
	if err != nil || len(found) == 0 {
		t.Fatalf("no pages under docs: %v", err)
	}
	return append(found, "CHANGELOG.md")
}

func TestLinksLeadToFilesAndHeadings(t *testing.T) {
	for _, page := range append(pages(t), "README.md") {
		for _, target := range matches(t, page, link) {
			if strings.Contains(target, "://") {
				continue
			}
			name, anchor, _ := strings.Cut(target, "#")
			file := page
			if name != "" {
				file = path.Join(path.Dir(page), name)
			}
			if _, err := fs.Stat(os.DirFS(*root), file); err != nil {
				t.Errorf("%s links to %s: %v", page, target, err)
			} else if anchor != "" && !slices.Contains(anchors(t, file), anchor) {
				t.Errorf("%s links to %s, but %s has no such heading", page, target, file)
			}
		}
	}
}

func TestReadmeLinksToEveryPage(t *testing.T) {
	links := matches(t, "README.md", link)
	for _, page := range pages(t) {
		if !slices.Contains(links, page) {
			t.Errorf("README.md has no link to %s", page)
		}
	}
}
