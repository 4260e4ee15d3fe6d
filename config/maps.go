package config

import "embed"

//go:generate go run ./maps/generate

// Maps holds the example map: three offices and a storage hall, 20 x 15 m.
//
//go:embed maps/*.yaml maps/*.png
var Maps embed.FS

// ExampleMap is the example map's name in Maps.
const ExampleMap = "maps/warehouse.yaml"
