# The Nav2 plugin, as part of the top-level package: colcon does not look inside a package for others.
foreach(package nav2_core nav2_costmap_2d nav_msgs pluginlib rclcpp visualization_msgs)
  find_package(${package} REQUIRED)
endforeach()
add_subdirectory(clients/cpp)

add_library(gridstar_nav2 SHARED ${CMAKE_CURRENT_LIST_DIR}/gridstar_planner.cpp)
math(EXPR branch "100 * ${nav2_core_VERSION_MAJOR} + ${nav2_core_VERSION_MINOR}")
target_compile_definitions(gridstar_nav2 PRIVATE NAV2_BRANCH=${branch})
target_compile_options(gridstar_nav2 PRIVATE -Wall -Wextra -Wpedantic)
if(branch GREATER_EQUAL 105)
  target_compile_features(gridstar_nav2 PRIVATE cxx_std_20)
endif()
# Before Kilted, nav2_core exports no target.
target_include_directories(gridstar_nav2 SYSTEM PRIVATE ${nav2_core_INCLUDE_DIRS})
target_link_libraries(gridstar_nav2 PRIVATE
  gridstar_client nav2_costmap_2d::nav2_costmap_2d_core pluginlib::pluginlib rclcpp::rclcpp
  ${nav2_core_TARGETS} ${nav_msgs_TARGETS} ${visualization_msgs_TARGETS})

install(TARGETS gridstar_nav2 LIBRARY DESTINATION lib)
pluginlib_export_plugin_description_file(nav2_core ros/gridstar_nav2/plugin.xml)
