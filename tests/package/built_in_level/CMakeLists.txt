# Both clients, for a game whose rules call parse_level.
cmake_minimum_required(VERSION 3.25)
project(built_in_level LANGUAGES CXX)
find_package(reprise CONFIG REQUIRED)

set(flags ${CMAKE_CURRENT_SOURCE_DIR}/../../../docs/examples/flags)
add_subdirectory(${flags} flags EXCLUDE_FROM_ALL)

reprise_add_c_client(flags_c GAMES flags::game SOURCES ${flags}/rules.cpp)
target_include_directories(flags_c PRIVATE ${PROJECT_BINARY_DIR}/flags)
reprise_add_wasm_client(flags_wasm GAMES flags::game SOURCES ${flags}/rules.cpp
  INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/flags)
