cmake_minimum_required(VERSION 3.25)
project(flags CXX)

if(NOT TARGET reprise::server)
  find_package(reprise CONFIG REQUIRED)
endif()

# The level goes into the binary, so the game needs no file beside it.
reprise_embed(field flags::field field.toml)

# The rules are a library, for the game and its tests to share.
add_library(flags_rules STATIC rules.cpp ${field})
target_include_directories(flags_rules PUBLIC .)
target_link_libraries(flags_rules PUBLIC reprise::server)

add_executable(flags main.cpp)
target_link_libraries(flags PRIVATE flags_rules)
