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

# From 1.21 on, Go fetches the toolchain that go.mod asks for. Older ones, such as Ubuntu's, fail with errors that hide the cause.
function(find_go)
  string(REPLACE ":" "/go;" candidates "$ENV{PATH}:/usr/local/go/bin:/snap/bin:")
  if(GO_EXECUTABLE)
    set(candidates ${GO_EXECUTABLE})
  endif()
  foreach(candidate ${candidates})
    execute_process(COMMAND ${candidate} version OUTPUT_VARIABLE version ERROR_QUIET WORKING_DIRECTORY /)
    if(version MATCHES "go([0-9]+\\.[0-9]+)" AND CMAKE_MATCH_1 VERSION_GREATER_EQUAL 1.21)
      set(GO_EXECUTABLE ${candidate} PARENT_SCOPE)
      return()
    endif()
    string(APPEND found ${version})
  endforeach()
  message(FATAL_ERROR "gridstar needs Go 1.21 or later, from https://go.dev/dl. Found: ${found}")
endfunction()

if(EXISTS ${PROJECT_SOURCE_DIR}/go.mod)
  find_go()
  file(READ package.xml manifest)
  string(REGEX MATCH "<version>([^<]+)" version "${manifest}")
  # Go knows what is out of date, so this runs on every build. git refuses to describe a workspace that another user owns.
  add_custom_target(gridstar_programs ALL
    COMMAND ${CMAKE_COMMAND} -E env CGO_ENABLED=0 ${GO_EXECUTABLE} build -trimpath -buildvcs=false
            "-ldflags=-X main.release=${CMAKE_MATCH_1}" -o ${programs} ${commands}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    VERBATIM)
else() # a release archive, which holds the programs
  file(COPY bin/ DESTINATION ${programs})
endif()

install(DIRECTORY ${programs} DESTINATION lib/gridstar USE_SOURCE_PERMISSIONS)
install(DIRECTORY config DESTINATION share/gridstar USE_SOURCE_PERMISSIONS
  PATTERN *.go EXCLUDE PATTERN generate EXCLUDE PATTERN testdata EXCLUDE)
