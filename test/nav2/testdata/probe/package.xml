<?xml version="1.0"?>
<package format="3">
  <name>gridstar_probe</name>
  <version>0.0.0</version>
  <description>Lets the Go tests speak to Nav2's servers.</description>
  <maintainer email="maintainers@users.noreply.gridstar.example">Gridstar maintainers</maintainer>
  <license>BSD-3-Clause</license>
  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
