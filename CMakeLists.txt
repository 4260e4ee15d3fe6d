cmake_minimum_required(VERSION 3.10)
project(gridstar)

find_package(catkin REQUIRED)
catkin_package()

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
set(programs ${CATKIN_DEVEL_PREFIX}/${CATKIN_PACKAGE_BIN_DESTINATION}/)
add_custom_target(gridstar_programs ALL
  COMMAND ${CMAKE_COMMAND} -E env CGO_ENABLED=0 ${GO_EXECUTABLE} build -trimpath -o ${programs} ./cmd/...
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  VERBATIM)

install(DIRECTORY ${programs} DESTINATION ${CATKIN_PACKAGE_BIN_DESTINATION} USE_SOURCE_PERMISSIONS)
install(DIRECTORY config launch DESTINATION ${CATKIN_PACKAGE_SHARE_DESTINATION} USE_SOURCE_PERMISSIONS
  PATTERN *.go EXCLUDE PATTERN generate EXCLUDE PATTERN testdata EXCLUDE)
