cmake_minimum_required(VERSION 3.10)
project(gridstar)

if("$ENV{ROS_VERSION}" EQUAL 2)
  find_package(ament_cmake REQUIRED)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
  include(ros/gridstar_nav2/plugin.cmake)
  ament_package()
  set(programs ${CMAKE_CURRENT_BINARY_DIR}/programs/)
  set(commands ./cmd/gridstar)
else()
  find_package(catkin REQUIRED)
  catkin_package()
  set(programs ${CATKIN_DEVEL_PREFIX}/${CATKIN_PACKAGE_BIN_DESTINATION}/)
  set(commands ./cmd/...)
  install(DIRECTORY launch DESTINATION share/gridstar USE_SOURCE_PERMISSIONS)
endif()

# From 1.21 on, Go fetches the toolchain that go.mod asks for. Older ones fail with errors that hide the cause.
find_program(GO_EXECUTABLE go PATHS /usr/local/go/bin)
execute_process(COMMAND ${GO_EXECUTABLE} version OUTPUT_VARIABLE go_version)
if(NOT go_version MATCHES "go([0-9]+\\.[0-9]+)" OR CMAKE_MATCH_1 VERSION_LESS 1.21)
  set(found ${GO_EXECUTABLE})
  unset(GO_EXECUTABLE CACHE)
  message(FATAL_ERROR "gridstar needs Go 1.21 or later, and found: ${found} ${go_version}"
                      "\nInstall it from https://go.dev/dl and put it first on PATH.")
endif()

# Go knows what is out of date, so this runs on every build.
add_custom_target(gridstar_programs ALL
  COMMAND ${CMAKE_COMMAND} -E env CGO_ENABLED=0 ${GO_EXECUTABLE} build -trimpath -o ${programs} ${commands}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  VERBATIM)

install(DIRECTORY ${programs} DESTINATION lib/gridstar USE_SOURCE_PERMISSIONS)
install(DIRECTORY config DESTINATION share/gridstar USE_SOURCE_PERMISSIONS
  PATTERN *.go EXCLUDE PATTERN generate EXCLUDE PATTERN testdata EXCLUDE)
