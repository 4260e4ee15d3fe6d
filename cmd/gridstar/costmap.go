package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"gridstar/planner/render"
)

type costmapCommand struct {
	mapFlags
	Out string `required:"" placeholder:"FILE" help:"FILE.pgm gets the cost bytes, FILE.png a picture."`
}

func (c *costmapCommand) Run(ctx context.Context) error {
	extension := strings.ToLower(filepath.Ext(c.Out))
	if extension != ".pgm" && extension != ".png" {
		return fmt.Errorf("--out %s: the name must end in .pgm for the cost bytes or .png for a picture", c.Out)
	}
	w, err := c.load()
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	write := w.writePGM
	if extension == ".png" {
		write = render.Scene{Costmap: w.costs, TextMap: w.file.Text}.WritePNG
	}
	if err := writeFile(c.Out, write); err != nil {
		return err
	}
	w.describe()
	return nil
}

// writePGM writes the cost bytes, the same way up as the map's image or text.
func (w *world) writePGM(out io.Writer) error {
	g := w.costs.Geometry()
	_, err := fmt.Fprintf(out, "P5\n%d %d\n255\n", g.Width, g.Height)
	for y := 0; y < g.Height && err == nil; y++ {
		_, err = out.Write(w.costs.Row(w.imageRow(y)))
	}
	return err
}
