cmake_minimum_required(VERSION 3.25)
project(skirmish CXX)

if(NOT TARGET reprise::server)
  find_package(reprise CONFIG REQUIRED)
endif()

# The rules and the mouse controls are a library, for the game, a client and the tests to share.
add_library(skirmish_game STATIC rules.cpp mouse.cpp)
target_include_directories(skirmish_game PUBLIC .)
target_link_libraries(skirmish_game PUBLIC reprise::server)

add_executable(skirmish main.cpp)
target_link_libraries(skirmish PRIVATE skirmish_game)
