cmake_minimum_required(VERSION 3.25)
project(tag CXX)

find_package(reprise CONFIG REQUIRED)

add_executable(tag tag.cpp)
target_link_libraries(tag PRIVATE reprise::server)
