package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSiteFilesLieBesideTheFileThatNamesThem(t *testing.T) {
	layers := file(t, "zones: zones.geojson\nkeepout_mask: mask.txt\n")
	for name, text := range map[string]string{
		"mask.txt":      "0 1\n0 0\n",
		"zones.geojson": `{"type":"Feature","properties":{"cost":9},"geometry":{"type":"Polygon","coordinates":[[[0,0],[1,0],[0,1]]]}}`,
	} {
		if err := os.WriteFile(filepath.Join(filepath.Dir(layers.Files[0]), name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	c := load(t, layers)
	if site, _, err := c.ReadSite(); err != nil || len(site.Masks) != 1 || len(site.Zones) != 1 {
		t.Fatalf("got %+v (error %v), want one mask and one zone", site, err)
	}

	layers.Sets = []string{"zones=zones.geojson"}
	c = load(t, layers)
	if _, _, err := c.ReadSite(); err == nil || !strings.HasPrefix(err.Error(), "zones: zones.geojson: ") {
		t.Errorf("got error %v, want the file missing from the working directory", err)
	}
}
