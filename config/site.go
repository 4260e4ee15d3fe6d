package config

import (
	"fmt"

	"gridstar/costmap"
	"gridstar/costmap/mapfile"
)

// LoadWithSite is Load, and also reads the files KeepoutMask and Zones into Costmap.Site. Their warnings join the rest.
func LoadWithSite(layers Layers) (Config, error) {
	c, err := Load(layers)
	if err != nil {
		return Config{}, err
	}
	warnings, err := c.loadSite()
	if err != nil {
		return Config{}, err
	}
	c.Warnings = append(c.Warnings, warnings...)
	return c, nil
}

// loadSite replaces s.Costmap.Site. An error names the key and the file.
func (s *Settings) loadSite() (warnings []string, err error) {
	var site costmap.Site
	if s.KeepoutMask != "" {
		mask, err := mapfile.Load(s.KeepoutMask)
		if err != nil {
			return nil, fmt.Errorf("keepout_mask: %w", err)
		}
		site.Masks, warnings = []*costmap.Grid{mask.Grid}, mask.Warnings
	}
	if s.Zones != "" {
		zones, more, err := mapfile.LoadZones(s.Zones)
		if err != nil {
			return nil, fmt.Errorf("zones: %w", err)
		}
		site.Zones, warnings = zones, append(warnings, more...)
	}
	s.Costmap.Site = site
	return warnings, nil
}
