cmake_minimum_required(VERSION 3.25)
project(flags CXX)

if(NOT TARGET reprise::server)
  find_package(reprise CONFIG REQUIRED)
endif()

# The level goes into the binary as a string, so the game needs no file beside it.
file(READ field.toml field)
file(CONFIGURE OUTPUT field.inc CONTENT "R\"toml(@field@)toml\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS field.toml)

# The rules are a library, for the game and its tests to share.
add_library(flags_rules STATIC rules.cpp)
target_include_directories(flags_rules PUBLIC . PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(flags_rules PUBLIC reprise::server)

add_executable(flags main.cpp)
target_link_libraries(flags PRIVATE flags_rules)
