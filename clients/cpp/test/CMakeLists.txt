cmake_minimum_required(VERSION 3.10)
project(client_test CXX)

set(CMAKE_CXX_FLAGS "-g -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -Wall -Wextra -Werror")
find_package(Threads REQUIRED)
add_subdirectory(.. client)
add_executable(client_test client_test.cpp)
target_link_libraries(client_test gridstar_client Threads::Threads)
