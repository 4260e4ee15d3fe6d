package main

import "image"

// Rectangles are in centimetres in the map's frame, on multiples of the cell size.

// floor is the building's outline.
var floor = image.Rect(0, 0, 2000, 1500)

// obstacles is everything solid: three offices and a corridor to the west, a storage hall to the east.
var obstacles = []image.Rectangle{
	// Outer walls.
	image.Rect(0, 0, 2000, 20),
	image.Rect(0, 1480, 2000, 1500),
	image.Rect(0, 0, 20, 1500),
	image.Rect(1980, 0, 2000, 1500),

	// Walls between the offices, and their wall to the corridor with a door for each.
	image.Rect(0, 500, 560, 510),
	image.Rect(0, 1000, 560, 1010),
	image.Rect(550, 0, 560, 340),
	image.Rect(550, 450, 560, 560),
	image.Rect(550, 670, 560, 1320),
	image.Rect(550, 1430, 560, 1500),

	// The wall between the corridor and the hall, with two doors.
	image.Rect(750, 0, 770, 100),
	image.Rect(750, 260, 770, 880),
	image.Rect(750, 1040, 770, 1500),

	// Desks, a meeting table and cabinets.
	image.Rect(20, 400, 220, 500),
	image.Rect(310, 130, 390, 330),
	image.Rect(160, 700, 400, 820),
	image.Rect(20, 1380, 260, 1480),
	image.Rect(330, 1010, 550, 1070),

	// Four rows of shelves, cut by a cross aisle.
	image.Rect(950, 480, 1330, 560), image.Rect(1480, 480, 1830, 560),
	image.Rect(950, 730, 1330, 810), image.Rect(1480, 730, 1980, 810),
	image.Rect(950, 980, 1330, 1060), image.Rect(1480, 980, 1830, 1060),
	image.Rect(950, 1230, 1330, 1310), image.Rect(1480, 1230, 1830, 1310),

	// Pillars and pallets in the loading area.
	image.Rect(1100, 280, 1140, 320),
	image.Rect(1660, 280, 1700, 320),
	image.Rect(1290, 110, 1410, 190),
	image.Rect(1440, 20, 1560, 100),
	image.Rect(1860, 20, 1980, 180),
}
