package config

import (
	"fmt"

	"gridstar/costmap"
	"gridstar/costmap/mapfile"
)

// LoadSite replaces s.Costmap.Site with the rules in the files KeepoutMask and Zones.
// On an error, which names the key and the file, s stays as it was.
func (s *Settings) LoadSite() (warnings []string, err error) {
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
