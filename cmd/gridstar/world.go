package main

import (
	"fmt"
	"runtime/debug"
	"time"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/costmap/mapfile"
)

// mapFlags is embedded by the commands that work on a map file.
type mapFlags struct {
	Map string `required:"" placeholder:"FILE" help:"A map_server YAML, a Moving AI map or a text maze."`
	settingsFlags
}

// world is a map file with its settings and costs.
type world struct {
	file      *mapfile.Map
	settings  config.Config
	costs     *costmap.Costmap
	buildTime time.Duration // of costs
}

// hugeCells is the size from which a map's decoded image is worth handing back to the system.
const hugeCells = 20_000_000

// loadMap reads a map file and notes its warnings.
func loadMap(path string) (*mapfile.Map, error) {
	file, err := mapfile.Load(path)
	if err != nil {
		return nil, err
	}
	if len(file.Grid.Data) >= hugeCells {
		debug.FreeOSMemory()
	}
	warn(file.Warnings)
	return file, nil
}

func (f mapFlags) load() (*world, error) {
	restore := setGCPercent(800) // the command soon ends, so it trades memory for time
	file, err := loadMap(f.Map)
	if err != nil {
		return nil, err
	}
	if len(file.Grid.Data) >= hugeCells {
		restore()
	}
	return newWorld(f.Map, file, f.layersFor(file.Text))
}

// loadSettings reads the settings and the files that they name, and notes their warnings.
func loadSettings(layers config.Layers) (config.Config, error) {
	loaded, err := config.LoadWithSite(layers)
	warn(loaded.Warnings)
	return loaded, err
}

// newWorld builds the costmap of a map, whose data it takes over.
func newWorld(name string, file *mapfile.Map, layers config.Layers) (*world, error) {
	loaded, err := loadSettings(layers)
	if err != nil {
		return nil, err
	}
	w, err := buildWorld(file, loaded)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	warn(w.costs.Warnings())
	return w, nil
}

func buildWorld(file *mapfile.Map, settings config.Config) (*world, error) {
	began := time.Now()
	costs, err := costmap.Adopt(file.Grid, settings.Planner.CostmapOptions(settings.Costmap))
	return &world{file, settings, costs, time.Since(began)}, err
}

// imageRow converts between a grid row and a row of the map's image or text, counted from the top.
func (w *world) imageRow(y int) int {
	if w.file.Text {
		return y
	}
	return w.file.Grid.Height - 1 - y
}

// describe prints the map's size and how its cells were read, which shows wrong thresholds at a glance.
func (w *world) describe() {
	printWarnings()
	var free, occupied, unknown, graded int
	grid := w.file.Grid
	for _, v := range grid.Data {
		switch {
		case v == costmap.OccupancyFree:
			free++
		case v == costmap.OccupancyUnknown:
			unknown++
		case v > 0 && v < costmap.OccupancyFull:
			graded++
		default:
			occupied++
		}
	}
	line := fmt.Sprintf("map: %d x %d cells", grid.Width, grid.Height)
	if !w.file.Text {
		line += fmt.Sprintf(" of %v m", grid.Resolution)
	}
	line += fmt.Sprintf(": %d free, %d occupied, %d unknown", free, occupied, unknown)
	if graded > 0 {
		line += fmt.Sprintf(", %d graded", graded)
	}
	note("%s", line)
}
