package config_test

import (
	"fmt"
	"log"

	"gridstar/config"
)

func ExampleLoad() {
	c, err := config.Load(config.Layers{Files: []string{"gridstar.yaml"}, Sets: []string{"robot_radius=0.3"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Costmap.RobotRadius, c.Costmap.CostScalingFactor, c.RobotBaseFrame)
	// Output: 0.3 10 base_link
}
