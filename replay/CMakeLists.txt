reprise_add_library(replay)
# The server shares the headers in src/, which are not installed.
target_include_directories(reprise_replay PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/src>)
target_include_directories(reprise_replay SYSTEM PRIVATE ${REPRISE_XXHASH_INCLUDE_DIR})
target_link_libraries(reprise_replay
  PUBLIC reprise::schema
  PRIVATE PkgConfig::zstd tomlplusplus::tomlplusplus)
