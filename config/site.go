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
	site, warnings, err := c.ReadSite()
	if err != nil {
		return Config{}, err
	}
	c.Costmap.Site, c.Warnings = site, append(c.Warnings, warnings...)
	return c, nil
}

// ReadSite reads the files KeepoutMask and Zones. An error names the key and the file.
func (s Settings) ReadSite() (site costmap.Site, warnings []string, err error) {
	if s.KeepoutMask != "" {
		mask, err := mapfile.Load(s.KeepoutMask)
		if err != nil {
			return costmap.Site{}, nil, fmt.Errorf("keepout_mask: %w", err)
		}
		site.Masks, warnings = []*costmap.Grid{mask.Grid}, mask.Warnings
	}
	if s.Zones != "" {
		zones, more, err := mapfile.LoadZones(s.Zones)
		if err != nil {
			return costmap.Site{}, nil, fmt.Errorf("zones: %w", err)
		}
		site.Zones, warnings = zones, append(warnings, more...)
	}
	return site, warnings, nil
}
