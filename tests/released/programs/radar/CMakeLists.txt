cmake_minimum_required(VERSION 3.25)
project(radar CXX)

find_package(reprise CONFIG REQUIRED)

# The release has no project for its radar.cpp, so the test copies that here.
add_executable(radar radar.cpp)
target_link_libraries(radar PRIVATE reprise::server)
