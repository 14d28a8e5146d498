cmake_minimum_required(VERSION 3.25)
project(spinners CXX)

find_package(reprise CONFIG REQUIRED)

add_executable(spinners spinners.cpp)
target_link_libraries(spinners PRIVATE reprise::server)
