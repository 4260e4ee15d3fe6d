# Use it with add_subdirectory, and link gridstar_client.
cmake_minimum_required(VERSION 3.10)
project(gridstar_client CXX)

add_library(gridstar_client STATIC src/child.cpp src/client.cpp)
set_target_properties(gridstar_client PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(gridstar_client PUBLIC cxx_std_17)
target_compile_options(gridstar_client PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow)
target_include_directories(gridstar_client PUBLIC include)
target_link_libraries(gridstar_client PRIVATE ${CMAKE_DL_LIBS})
