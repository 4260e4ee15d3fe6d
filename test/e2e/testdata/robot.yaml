# So wide that its path differs plainly from that of the default robot.
footprint: [[0.3, 0.8], [0.3, -0.8], [-0.3, -0.8], [-0.3, 0.8]]
inflation_radius: 1
