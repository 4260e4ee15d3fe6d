cmake_minimum_required(VERSION 3.10)
project(gridstar_nav_core)

find_package(catkin REQUIRED COMPONENTS costmap_2d nav_core nav_msgs pluginlib roscpp visualization_msgs)
catkin_package()

# A workspace holds a link to this folder, and the client is found from the link's target.
get_filename_component(source ${PROJECT_SOURCE_DIR} REALPATH)
add_subdirectory(${source}/../../clients/cpp client)

add_library(${PROJECT_NAME} SHARED src/gridstar_planner.cpp)
add_dependencies(${PROJECT_NAME} ${catkin_EXPORTED_TARGETS})
target_include_directories(${PROJECT_NAME} SYSTEM PRIVATE ${catkin_INCLUDE_DIRS})
target_compile_options(${PROJECT_NAME} PRIVATE -Wall -Wextra -Wpedantic)
target_link_libraries(${PROJECT_NAME} PRIVATE gridstar_client ${catkin_LIBRARIES})

install(TARGETS ${PROJECT_NAME} LIBRARY DESTINATION ${CATKIN_PACKAGE_LIB_DESTINATION})
install(FILES plugin.xml DESTINATION ${CATKIN_PACKAGE_SHARE_DESTINATION})
install(DIRECTORY launch DESTINATION ${CATKIN_PACKAGE_SHARE_DESTINATION})
