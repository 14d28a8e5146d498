cmake_minimum_required(VERSION 3.25)
project(walker CXX)

find_package(reprise CONFIG REQUIRED COMPONENTS client)

add_library(walker SHARED walker.cpp)
target_link_libraries(walker PRIVATE reprise::client)
target_link_options(walker PRIVATE -Wl,--no-undefined -Wl,--exclude-libs,ALL)

add_executable(loader loader.cpp)
target_link_libraries(loader PRIVATE ${CMAKE_DL_LIBS})
