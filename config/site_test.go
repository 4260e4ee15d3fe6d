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
	for range 2 {
		if _, err := c.loadSite(); err != nil || len(c.Costmap.Site.Masks) != 1 || len(c.Costmap.Site.Zones) != 1 {
			t.Fatalf("got %+v (error %v), want one mask and one zone", c.Costmap.Site, err)
		}
	}

	layers.Sets = []string{"zones=zones.geojson"}
	c = load(t, layers)
	if _, err := c.loadSite(); err == nil || !strings.HasPrefix(err.Error(), "zones: zones.geojson: ") {
		t.Errorf("got error %v, want the file missing from the working directory", err)
	}
}
